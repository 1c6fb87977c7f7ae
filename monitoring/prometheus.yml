# For docker-compose.yml, which runs two instances of the sample.
global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: chat
    metrics_path: /actuator/prometheus
    static_configs:
      - targets: ["chat-1:8080", "chat-2:8080"]
