# Keep this beside the application's manifests. Each sync that fails starts an Investigation.
apiVersion: inquest.dev/v1alpha1
kind: Investigation
metadata:
  generateName: sync-failed-
  annotations:
    argocd.argoproj.io/hook: SyncFail
  labels:
    # Marks it as automatic: the sinks hear of it, and it expires.
    inquest.dev/trigger: pipeline
spec:
  symptom: The sync failed.
  target: { kind: Deployment, name: storefront }
