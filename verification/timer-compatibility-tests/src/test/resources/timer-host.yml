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
