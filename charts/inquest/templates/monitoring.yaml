{{- $name := include "inquest.name" . }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "inquest.monitoringMetadata" . }}
spec:
  selector:
    matchLabels:
      {{- include "inquest.selector" . | nindent 6 }}
  endpoints:
    - port: http
{{- end }}
{{- if .Values.monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "inquest.monitoringMetadata" . }}
spec:
  {{- /* The Prometheus operator names a job after its Service. */}}
  {{- .Files.Get "files/rules.yaml" | replace "job=\"inquest\"" (printf "job=%q" $name) | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "inquest.labels" . | nindent 4 }}
    grafana_dashboard: "1"
data:
  inquest.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
