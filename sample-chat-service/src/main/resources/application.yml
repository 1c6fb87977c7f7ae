session-timer:
  keep-history: 1d  # for the operators' page
  timers:
    customer-idle:
      stages:
        - { name: warn, after: 10s }
        - { name: close, after: 10s }
    agent-reply:
      timeout: 10s
      stages-from: start  # a change of priority counts from the customer's message

chat:
  instance: chat-1  # this instance's name on the page
  ports: ""         # where the browser finds chat-1, chat-2 and so on, if there are several
  archive-time: 120ms  # what closing an imported chat takes
  tenants:
    acme:  # keeps the timers' own times
      warn-after: ${session-timer.timers.customer-idle.stages[0].after}
      close-after: ${session-timer.timers.customer-idle.stages[1].after}
      reply: ${session-timer.timers.agent-reply.timeout}
      urgent-reply: 5s
    globex:  # gives no warning, and counts only office hours towards a reply
      close-after: 15s
      reply: 4h
      urgent-reply: 1h
      office:
        zone: Europe/Berlin
        days: [monday, tuesday, wednesday, thursday, friday]
        opens: "09:00"
        closes: "17:00"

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
