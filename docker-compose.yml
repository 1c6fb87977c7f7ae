# Two instances of the sample on one Redis, with Prometheus and Grafana: docker compose up --build
# The page is on http://127.0.0.1:8080. `docker compose kill chat-1` shows chat-2 taking over.

x-chat: &chat
  build:
    context: .
    dockerfile: sample-chat-service/Dockerfile
  depends_on:
    redis:
      condition: service_healthy

x-chat-environment: &chat-environment
  SPRING_DATA_REDIS_HOST: redis
  CHAT_PORTS: "8080,8081"

services:
  redis:
    image: redis:8
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 15

  chat-1:
    <<: *chat
    environment:
      <<: *chat-environment
      CHAT_INSTANCE: chat-1
    ports:
      - "127.0.0.1:8080:8080"

  chat-2:
    <<: *chat
    environment:
      <<: *chat-environment
      CHAT_INSTANCE: chat-2
    ports:
      - "127.0.0.1:8081:8080"

  # Runs only when it is named, as it needs a token, a receiver and a secret. See docs/server.md.
  timer-server:
    profiles: [server]
    build:
      context: .
      dockerfile: timer-server/Dockerfile
    depends_on:
      redis:
        condition: service_healthy
    environment:
      SPRING_DATA_REDIS_HOST: redis
      CHAT_TOKEN:
      IDLE_URL:
      IDLE_SECRET:
    volumes:
      - ./timer-server/demo/application.yml:/app/config/application.yml:ro
    ports:
      - "127.0.0.1:8090:8080"
    stop_grace_period: 30s

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
    ports:
      - "127.0.0.1:9090:9090"

  grafana:
    image: grafana/grafana:12.1.0
    depends_on:
      - prometheus
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
    volumes:
      - ./monitoring/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./monitoring/grafana/dashboards:/var/lib/grafana/dashboards:ro
    ports:
      - "127.0.0.1:3000:3000"

volumes:
  redis:
