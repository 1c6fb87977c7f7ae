timer-server:
  clients:
    all: { token: "${ALL_TOKEN}" }
    chat: { token: "${CHAT_TOKEN}", timers: [idle, reply] }
  webhooks:
    idle: { url: "${RECEIVER}/timeouts?key=${URL_KEY}", secret: "${SECRET}" }
    sla: { url: "${RECEIVER}/sla", secret: "${SECRET}" }
    hasty: { url: "${RECEIVER}/hasty", secret: "${SECRET}", timeout: 1s }
    slow: { url: "${RECEIVER}/slow", secret: "${SECRET}", timeout: 3m }
