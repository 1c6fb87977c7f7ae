# Adds to the sample's own file. A loaded machine can hold a call to Redis up for seconds.
session-timer.command-timeout: 30s
spring.data.redis:
  timeout: 30s
  connect-timeout: 30s
