spring.main:
  web-application-type: none
  lazy-initialization: true
  banner-mode: "off"
logging.level.root: warn
session-timer:
  namespace: shared
  workers: 32 # Enough that the release claims whole batches, and so makes runs, on a loaded machine too.
  poll-interval: 100ms
  command-timeout: 30s
  timers:
    backlog:
    flaky:
      retry: { max-attempts: 2, backoff: 6s }
    fragile:
      retry.max-attempts: 1
    remembered:
      keep-fired: 1h
    limited:
      max-lifetime: 1h
    ordered:
      ordered: true
    staged:
      stages:
        - { name: warn, after: 0s }
        - { name: close, after: 6s }
    parked:
      stages:
        - { name: warn, after: 0s }
        - { name: close, after: 0s }
---
spring.config.activate.on-profile: migrations
session-timer.timers:
  adopted:
    adopt-from: old_timeouts
  expired:
    key-expiry.prefix: "order:"
---
spring.config.activate.on-profile: later-features
session-timer:
  outbox: { enabled: true, initialize-schema: always }
  business-hours:
    office: { zone: Europe/Berlin, open: ["mon-fri 09:00-10:00"] }
  timers:
    sla:
      stages-from: start
      keep-history: 1h
      stages:
        - { name: warn, after: 1h }
        - { name: escalate, after: 2h }
        - { name: breach, after: 4h }
