apiVersion: 1
providers:
  - name: Session Timer
    type: file
    options:
      path: /var/lib/grafana/dashboards
