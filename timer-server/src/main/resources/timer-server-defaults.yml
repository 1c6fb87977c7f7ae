session-timer:
  workers: 1200  # webhooks in flight; they hold no thread

spring:
  application.name: timer-server
  main.banner-mode: "off"
  web.resources.add-mappings: false
  data.redis:
    timeout: 2s
    connect-timeout: 2s
    repositories.enabled: false

server:
  port: 8080
  netty.idle-timeout: 2m  # longer than clients and load balancers keep a connection, so that they close it first

management:
  server.address: 127.0.0.1  # the page and the metrics have no login
  endpoints.web.exposure.include: health, prometheus, sessiontimers
  observations.enable.http.server.requests: false  # costs more than a call; the timers' own metrics count calls

logging.level.reactor.netty.http:
  client.HttpClientConnect: error  # the starter logs a failed webhook, and sums up repeats
  server.HttpServerOperations: error  # it would quote each malformed request
