# promtool test rules monitoring/alerts.test.yml
rule_files:
  - alerts.yml
evaluation_interval: 30s

tests:
  - name: A backlog fires once for all instances, even if one of them cannot see it, and a short one does not
    interval: 30s
    input_series:
      - series: session_timer_overdue_seconds{job="chat", instance="a", timer="idle"}
        values: 0+30x6 0
      - series: session_timer_overdue_seconds{job="chat", instance="b", timer="idle"}
        values: 0+30x6 0
      - series: session_timer_overdue_seconds{job="chat", instance="c", timer="idle"}
        values: NaN NaN NaN NaN NaN NaN NaN NaN
      - series: session_timer_overdue_seconds{job="chat", instance="a", timer="burst"}
        values: 0 20 50 0x4
    alert_rule_test:
      - { alertname: SessionTimerOverdue, eval_time: 90s, exp_alerts: [] }
      - alertname: SessionTimerOverdue
        eval_time: 2m
        exp_alerts:
          - exp_labels: { job: chat, timer: idle, severity: critical }
            exp_annotations:
              summary: "A timeout of idle has waited 2m 0s for an instance to claim it"
              description: >-
                Open /actuator/sessiontimers/ui. The timer's notes name the cause. If one tenant holds the workers or the
                backlog, press "Suspend group" in its row.
      - { alertname: SessionTimerOverdue, eval_time: 210s, exp_alerts: [] }

  - name: A suspended group's backlog is a warning after an hour
    interval: 1m
    input_series:
      - series: session_timer_suspended_overdue_seconds{job="chat", instance="a", timer="idle"}
        values: 0+60x70
    alert_rule_test:
      - { alertname: SessionTimerGroupSuspended, eval_time: 1h, exp_alerts: [] }
      - alertname: SessionTimerGroupSuspended
        eval_time: 65m
        exp_alerts:
          - exp_labels: { job: chat, timer: idle, severity: warning }
            exp_annotations: { summary: "A timeout of idle has waited 1h 5m 0s for its group to be resumed" }

  - name: Gauges that are unknown on every instance fire, but not while one instance knows them
    interval: 30s
    input_series:
      - series: session_timer_pending{job="chat", instance="a", timer="idle"}
        values: 0 NaN NaN NaN NaN NaN NaN NaN NaN
      - series: session_timer_pending{job="chat", instance="b", timer="idle"}
        values: 0x4 NaN NaN NaN NaN
    alert_rule_test:
      - { alertname: SessionTimerUnobserved, eval_time: 2m, exp_alerts: [] }
      - alertname: SessionTimerUnobserved
        eval_time: 4m
        exp_alerts:
          - exp_labels: { job: chat, severity: critical }
            exp_annotations: { summary: "No instance of chat can report on its timers" }

  - name: Gauges that are gone fire
    interval: 30s
    input_series:
      - series: session_timer_pending{job="chat", instance="a", timer="idle"}
        values: 5x2 stale
    alert_rule_test:
      - { alertname: SessionTimerUnobserved, eval_time: 1m, exp_alerts: [] }
      - alertname: SessionTimerUnobserved
        eval_time: 3m
        exp_alerts:
          - exp_labels: { job: chat, severity: critical }
            exp_annotations: { summary: "No instance of chat can report on its timers" }

  - name: Only the instance whose polls go unanswered fires
    interval: 30s
    input_series:
      - series: session_timer_poll_age_seconds{job="chat", instance="a", timer="idle"}
        values: 0+30x4
      - series: session_timer_poll_age_seconds{job="chat", instance="b", timer="idle"}
        values: 1x4
    alert_rule_test:
      - { alertname: SessionTimerPollerSilent, eval_time: 90s, exp_alerts: [] }
      - alertname: SessionTimerPollerSilent
        eval_time: 2m
        exp_alerts:
          - exp_labels: { job: chat, instance: a, severity: warning }
            exp_annotations: { summary: "a has had no answer to a poll for 2m 0s" }

  - name: Lasting errors fire, and those of one failover do not
    interval: 30s
    input_series:
      - series: session_timer_store_errors_total{job="chat", instance="a", timer="idle"}
        values: 0+5x14
      - series: session_timer_store_errors_total{job="chat", instance="b", timer="idle"}
        values: 0 0 40x12
    alert_rule_test:
      - { alertname: SessionTimerStoreErrors, eval_time: 5m, exp_alerts: [] }
      - alertname: SessionTimerStoreErrors
        eval_time: 390s
        exp_alerts:
          - exp_labels: { job: chat, instance: a, severity: warning }
            exp_annotations: { summary: "Calls from a to Redis keep failing" }

  - name: A fifth of failures fires, and neither a hundredth nor an idle timer does
    interval: 30s
    input_series:
      - series: session_timer_deliveries_total{job="chat", instance="a", timer="idle", outcome="handled"}
        values: 0+80x30
      - series: session_timer_deliveries_total{job="chat", instance="a", timer="idle", outcome="retried"}
        values: 0+15x30
      - series: session_timer_deliveries_total{job="chat", instance="b", timer="idle", outcome="dead"}
        values: 0+5x30
      - series: session_timer_deliveries_total{job="chat", instance="a", timer="sound", outcome="handled"}
        values: 0+99x30
      - series: session_timer_deliveries_total{job="chat", instance="a", timer="sound", outcome="retried"}
        values: 0+1x30
      - series: session_timer_deliveries_total{job="chat", instance="a", timer="unused", outcome="retried"}
        values: 0x30
    alert_rule_test:
      - { alertname: SessionTimerHandlersFailing, eval_time: 9m, exp_alerts: [] }
      - alertname: SessionTimerHandlersFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: { job: chat, timer: idle, severity: warning }
            exp_annotations: { summary: "20% of the deliveries of idle fail" }

  - name: Dead letters are counted once, and fire until they are gone
    interval: 30s
    input_series:
      - series: session_timer_dead{job="chat", instance="a", timer="idle"}
        values: 0 3x4 0
      - series: session_timer_dead{job="chat", instance="b", timer="idle"}
        values: 0 3x4 0
    alert_rule_test:
      - alertname: SessionTimerDeadLetters
        eval_time: 2m
        exp_alerts:
          - exp_labels: { job: chat, timer: idle, severity: warning }
            exp_annotations: { summary: "Dead letters of idle: 3" }
      - { alertname: SessionTimerDeadLetters, eval_time: 3m, exp_alerts: [] }

  - name: Two late timeouts in a hundred fire, and one in a thousand does not
    interval: 30s
    input_series:
      - series: session_timer_lateness_seconds_bucket{job="chat", instance="a", timer="idle", le="5.0"}
        values: 0+98x30
      - series: session_timer_lateness_seconds_bucket{job="chat", instance="a", timer="idle", le="30.0"}
        values: 0+100x30
      - series: session_timer_lateness_seconds_bucket{job="chat", instance="a", timer="idle", le="+Inf"}
        values: 0+100x30
      - series: session_timer_lateness_seconds_bucket{job="chat", instance="a", timer="sound", le="5.0"}
        values: 0+999x30
      - series: session_timer_lateness_seconds_bucket{job="chat", instance="a", timer="sound", le="30.0"}
        values: 0+1000x30
      - series: session_timer_lateness_seconds_bucket{job="chat", instance="a", timer="sound", le="+Inf"}
        values: 0+1000x30
    alert_rule_test:
      - { alertname: SessionTimerLate, eval_time: 9m, exp_alerts: [] }
      - alertname: SessionTimerLate
        eval_time: 12m
        exp_alerts:
          - exp_labels: { job: chat, timer: idle, severity: warning }
            exp_annotations: { summary: "Over 1% of the timeouts of idle are more than 5 s late" }

  - name: One lost lease or one drop fires for ten minutes
    interval: 30s
    input_series:
      - series: session_timer_deliveries_total{job="chat", instance="a", timer="idle", outcome="lease_lost"}
        values: 0 0 1x30
      - series: session_timer_deliveries_total{job="chat", instance="b", timer="ping", outcome="dropped"}
        values: 0 0 1x30
    alert_rule_test:
      - alertname: SessionTimerLeasesLost
        eval_time: 2m
        exp_alerts:
          - exp_labels: { job: chat, instance: a, severity: warning }
            exp_annotations: { summary: "a has lost leases, so timeouts may have been handled twice" }
      - alertname: SessionTimerDropped
        eval_time: 2m
        exp_alerts:
          - exp_labels: { job: chat, timer: ping, severity: warning }
            exp_annotations: { summary: "Timeouts of ping were dropped for being overdue" }
      - { alertname: SessionTimerLeasesLost, eval_time: 12m, exp_alerts: [] }
      - { alertname: SessionTimerDropped, eval_time: 12m, exp_alerts: [] }

  - name: An old row in the outbox fires, even if one instance cannot reach the database
    interval: 30s
    input_series:
      - series: session_timer_outbox_age_seconds{job="shop", instance="a"}
        values: 0 30 60 90 120 150 180 0 0
      - series: session_timer_outbox_age_seconds{job="shop", instance="b"}
        values: NaN NaN NaN NaN NaN NaN NaN NaN NaN
    alert_rule_test:
      - { alertname: SessionTimerOutboxStuck, eval_time: 1m, exp_alerts: [] }
      - alertname: SessionTimerOutboxStuck
        eval_time: 3m
        exp_alerts:
          - exp_labels: { job: shop, severity: warning }
            exp_annotations: { summary: "A committed timer change of shop has waited in the outbox for over a minute" }
      - { alertname: SessionTimerOutboxStuck, eval_time: 4m, exp_alerts: [] }

  - name: A loss that one instance has noticed fires, and ends after half an hour
    interval: 1m
    input_series:
      - series: session_timer_losses_total{job="chat", instance="a"}
        values: 0 0 0 1x40
      - series: session_timer_losses_total{job="chat", instance="b"}
        values: 0x43
    alert_rule_test:
      - { alertname: SessionTimerDataLost, eval_time: 2m, exp_alerts: [] }
      - alertname: SessionTimerDataLost
        eval_time: 4m
        exp_alerts:
          - exp_labels: { job: chat, severity: critical }
            exp_annotations: { summary: "Redis came back empty or with older data, so timers of chat may be gone" }
      - { alertname: SessionTimerDataLost, eval_time: 35m, exp_alerts: [] }
