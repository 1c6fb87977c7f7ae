session-timer:
  namespace: desk
  command-timeout: 5s
  retry: { max-attempts: 2, backoff: 10ms }
  business-hours:
    munich: { zone: Europe/Berlin, open: ["mon-fri 09:00-17:00"], holidays: DE-BY, holidays-file: "classpath:company.ics" }
  timers:
    idle: { timeout: 1h }
    reply: { timeout: 1h }
    billing: { timeout: 1h }
    in-jvm: { timeout: 0s }
    hasty: { timeout: 0s }
    slow: { timeout: 0s }
    sla:
      stages-from: start
      stages: [{ name: remind, after: 1h }, { name: breach, after: 4h }]
