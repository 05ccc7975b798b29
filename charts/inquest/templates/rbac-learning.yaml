# The operator keeps each namespace's memory, and saves the procedures that its people work out.
{{ include "inquest.rbac" (list . "ClusterRole" "learning" "") }}
rules:
  - apiGroups: [inquest.dev]
    resources: [incidents]
    verbs: [get, list, create, update, delete]
  - apiGroups: [inquest.dev]
    resources: [playbooks]
    verbs: [create, update]
{{- range .Values.namespaces | default (list "") }}
---
{{ include "inquest.binding" (list $ "ClusterRole" "learning" . $.Release.Namespace (include "inquest.name" $)) }}
{{- end }}
