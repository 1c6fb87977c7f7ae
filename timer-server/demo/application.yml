# What scripts/server without arguments and docker-compose.yml run.
session-timer:
  keep-history: 1d
  timers:
    idle: { timeout: 3s }

timer-server:
  clients:
    chat: { token: "${CHAT_TOKEN}" }
  webhooks:
    idle: { url: "${IDLE_URL}", secret: "${IDLE_SECRET}" }
