{{- if .Values.shared.create }}
# Nothing runs here and no account exists here. The operator impersonates names in it, one for each namespace.
apiVersion: v1
kind: Namespace
metadata:
  name: inquest-readers
  labels:
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
---
{{ $.Files.Get $path }}
{{- end }}
{{- end }}
