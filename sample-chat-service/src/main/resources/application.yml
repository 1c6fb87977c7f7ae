session-timer:
  timers:
    customer-idle:
      stages:
        - { name: warn, after: 10s }
        - { name: close, after: 10s }
    agent-reply:
      timeout: 10s

chat:
  instance: chat-1  # this instance's name on the page
  ports: ""         # where the browser finds all instances, if there are several

spring:
  application.name: chat
  data.redis:
    timeout: 2s
    connect-timeout: 2s
    repositories.enabled: false
  jackson.factory.constraints.read.max-document-length: 65536

server.address: 127.0.0.1  # the sample has no login

management:
  endpoints.web.exposure.include: health, prometheus, sessiontimers
  endpoint.health.show-details: always
