# The key: kubectl -n inquest create secret generic model --from-literal=apiKey=...
apiVersion: inquest.dev/v1alpha1
kind: InquestConfig
metadata:
  name: default
spec:
  clusterName: production
  model:
    name: claude-sonnet-5
    apiKeySecret: { name: model }
  sources:
    prometheus:
      url: http://prometheus-operated.monitoring.svc:9090
