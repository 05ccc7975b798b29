# A private registry, and a proxy that presents the company's own certificate.
image:
  registry: registry.example.com
  repository: tools/inquest
imagePullSecrets:
  - name: registry
proxy:
  url: http://proxy.example.com:3128
  noProxy: [.example.com]
privateCA:
  configMap: company-ca
