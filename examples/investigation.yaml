apiVersion: inquest.dev/v1alpha1
kind: Investigation
metadata:
  name: storefront-500s
spec:
  symptom: storefront returns 500s
  target: { kind: Deployment, name: storefront }
