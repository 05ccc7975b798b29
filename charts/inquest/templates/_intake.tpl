{{- define "inquest.intakeSecret" -}}
{{- .Values.intake.existingSecret | default (dig "intake" "secret" "" .Values.config) | default (printf "%s-intake" (include "inquest.name" .)) -}}
{{- end -}}

{{/* The metadata of an object for Prometheus or Grafana. */}}
{{- define "inquest.monitoringMetadata" -}}
metadata:
  name: {{ include "inquest.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- merge (include "inquest.labels" . | fromYaml) .Values.monitoring.labels | toYaml | nindent 4 }}
{{- end -}}
