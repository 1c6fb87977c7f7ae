# docs/operations.md says what to do about each alert. The rules take one job to be one namespace of timers.
# Every instance reports the same shared gauges, so those are combined with max, never with sum.
groups:
  - name: session-timer
    rules:
      # A suspended timer fires this, since every tenant waits. A suspended group does not, so it can fire for the others.
      - alert: SessionTimerOverdue
        expr: max by (job, timer) (session_timer_overdue_seconds) > 30
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "A timeout of {{ $labels.timer }} has waited {{ $value | humanizeDuration }} for an instance to claim it"
          description: >-
            Open /actuator/sessiontimers/ui. The timer's notes name the cause. If one tenant holds the workers or the
            backlog, press "Suspend group" in its row.

      # While the gauges are NaN or gone, SessionTimerOverdue cannot fire.
      - alert: SessionTimerUnobserved
        expr: >-
          count by (job) (count_over_time(session_timer_pending[1h]))
          unless count by (job) (session_timer_pending >= 0)
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "No instance of {{ $labels.job }} can report on its timers"

      - alert: SessionTimerPollerSilent
        expr: max by (job, instance) (session_timer_poll_age_seconds) > 30
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has had no answer to a poll for {{ $value | humanizeDuration }}"

      - alert: SessionTimerStoreErrors
        expr: sum by (job, instance) (rate(session_timer_store_errors_total[2m])) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Calls from {{ $labels.instance }} to Redis keep failing"

      - alert: SessionTimerHandlersFailing
        expr: >-
          sum by (job, timer) (rate(session_timer_deliveries_total{outcome=~"retried|given_up|dead"}[5m]))
          / sum by (job, timer) (rate(session_timer_deliveries_total[5m])) > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the deliveries of {{ $labels.timer }} fail"

      - alert: SessionTimerDeadLetters
        expr: max by (job, timer) (session_timer_dead) > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Dead letters of {{ $labels.timer }}: {{ $value }}"

      - alert: SessionTimerGroupSuspended
        expr: max by (job, timer) (session_timer_suspended_overdue_seconds) > 3600
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "A timeout of {{ $labels.timer }} has waited {{ $value | humanizeDuration }} for its group to be resumed"

      - alert: SessionTimerLate
        expr: >-
          histogram_quantile(0.99, sum by (job, timer, le) (rate(session_timer_lateness_seconds_bucket[5m]))) > 5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Over 1% of the timeouts of {{ $labels.timer }} are more than 5 s late"

      - alert: SessionTimerLeasesLost
        expr: sum by (job, instance) (increase(session_timer_deliveries_total{outcome="lease_lost"}[10m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has lost leases, so timeouts may have been handled twice"

      - alert: SessionTimerDropped
        expr: sum by (job, timer) (increase(session_timer_deliveries_total{outcome="dropped"}[10m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "Timeouts of {{ $labels.timer }} were dropped for being overdue"

      - alert: SessionTimerDataLost
        expr: max by (job) (increase(session_timer_losses_total[30m])) > 0
        labels:
          severity: critical
        annotations:
          summary: "Redis came back empty or with older data, so timers of {{ $labels.job }} may be gone"

      - alert: SessionTimerOutboxStuck
        expr: max by (job) (session_timer_outbox_age_seconds) > 60
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "A committed timer change of {{ $labels.job }} has waited in the outbox for over a minute"
