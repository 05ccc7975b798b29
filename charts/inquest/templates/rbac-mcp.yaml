{{- if dig "mcp" "enabled" false (.Values.config | default dict) }}
# To learn who calls the MCP server, and what they may read.
{{ include "inquest.rbac" (list . "ClusterRole" "mcp" "") }}
rules:
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
---
{{ include "inquest.binding" (list . "ClusterRole" "mcp" "" .Release.Namespace (include "inquest.name" .)) }}
{{- end }}
