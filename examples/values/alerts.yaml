# Beside kube-prometheus-stack, installed as the release `monitoring`.
intake:
  existingSecret: inquest-intake
monitoring:
  serviceMonitor: true
  rules: true
  dashboard: true
  labels: { release: monitoring }
networkPolicy:
  enabled: true
config:
  clusterName: prod-eu
  intake:
    matchers:
      - { name: severity, matchType: "=~", value: warning|critical }
  schedules:
    - { name: morning, cron: 0 7 * * 1-5, timeZone: Europe/Paris, namespaces: [shop] }
  delivery:
    sinks:
      - name: shop-team
        namespaces: [shop, shop-*]
        slack: { channel: C0123ABC, secret: slack }
      - name: events
        webhook: { url: "https://events.example.com/inquest", secret: event-key }
