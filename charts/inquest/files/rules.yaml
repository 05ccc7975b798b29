groups:
  - name: inquest
    rules:
      - alert: InquestHasNoLeader
        expr: absent(leader_election_master_status{job="inquest"} == 1)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: No Inquest replica leads, so nothing is investigated.
      - alert: InquestBacklog
        expr: sum(workqueue_depth{job="inquest"}) > 50
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: More than 50 Investigations have been waiting for 15 minutes.
      - alert: InquestRunsFailing
        expr: sum(rate(inquest_runs_total{job="inquest", phase="Failed"}[30m])) / sum(rate(inquest_runs_total{job="inquest"}[30m])) > 0.25
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: More than a quarter of Inquest's runs fail.
      - alert: InquestRefusesAlerts
        expr: sum by (source, code) (rate(inquest_intake_requests_total{job="inquest", code!="200"}[10m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Inquest answers {{ $labels.source }} with {{ $labels.code }}.
      - alert: InquestCannotDeliver
        expr: |
          sum by (sink) (rate(inquest_deliveries_total{job="inquest", state!="Delivered"}[15m])) > 0
            unless sum by (sink) (rate(inquest_deliveries_total{job="inquest", state="Delivered"}[15m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Nothing reaches Inquest's sink {{ $labels.sink }}.
      - alert: InquestWatchErrors
        expr: sum by (kind) (rate(inquest_watch_errors_total{job="inquest"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Inquest cannot watch {{ $labels.kind }} resources.
