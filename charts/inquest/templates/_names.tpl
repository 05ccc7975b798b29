{{- define "inquest.name" -}}
{{- ternary .Release.Name (printf "%s-inquest" .Release.Name) (contains "inquest" .Release.Name) -}}
{{- end -}}

{{- define "inquest.selector" -}}
app.kubernetes.io/name: inquest
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "inquest.labels" -}}
{{ include "inquest.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- define "inquest.image" -}}
{{- $image := .Values.image -}}
{{- $repository := list $image.registry $image.repository | compact | join "/" -}}
{{- if $image.digest }}{{ $repository }}@{{ $image.digest }}{{ else }}{{ $repository }}:{{ $image.tag | toString | default .Chart.AppVersion }}{{ end -}}
{{- end -}}

{{/* The start of an RBAC object. Takes (list $ kind suffix namespace); a cluster-wide one has the namespace "". */}}
{{- define "inquest.rbac" -}}
{{- $root := index . 0 -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ index . 1 }}
metadata:
  name: {{ include "inquest.name" $root }}-{{ index . 2 }}
  {{- with index . 3 }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "inquest.labels" $root | nindent 4 }}
{{- end -}}

{{/* Binds the role of the same name. Takes (list $ roleKind suffix namespace accountNamespace accountName). */}}
{{- define "inquest.binding" -}}
{{- $root := index . 0 -}}
{{ include "inquest.rbac" (list $root (ternary "ClusterRoleBinding" "RoleBinding" (empty (index . 3))) (index . 2) (index . 3)) }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ index . 1 }}
  name: {{ include "inquest.name" $root }}-{{ index . 2 }}
subjects:
  - kind: ServiceAccount
    namespace: {{ index . 4 | quote }}
    name: {{ index . 5 | quote }}
{{- end -}}
