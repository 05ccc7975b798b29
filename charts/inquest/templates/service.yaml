apiVersion: v1
kind: Service
metadata:
  name: {{ include "inquest.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "inquest.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "inquest.selector" . | nindent 4 }}
  ports:
    - { name: http, port: 8080, targetPort: http }
