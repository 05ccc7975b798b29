{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "inquest.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "inquest.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      {{- include "inquest.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  {{- /* A rule with an empty `from` would let everyone in. */}}
  {{- with .Values.networkPolicy.from }}
  ingress:
    - from: {{ toJson . }}
      ports: [{ port: http }]
  {{- end }}
{{- end }}
