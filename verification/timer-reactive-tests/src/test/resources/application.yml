server:
  address: 127.0.0.1
  port: 0
  shutdown: immediate
session-timer:
  command-timeout: 8s
  timers:
    idle:
      stages:
        - { name: warn, after: 1h }
        - { name: close, after: 0s }
