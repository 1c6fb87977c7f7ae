package io.github.sessiontimer.internal.config;

import static io.github.sessiontimer.internal.config.Sources.properties;
import static io.github.sessiontimer.internal.config.Sources.read;
import static io.github.sessiontimer.internal.config.Sources.variables;
import static io.github.sessiontimer.internal.config.Sources.yaml;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.TimerDefinition.Overdue;
import io.github.sessiontimer.internal.definition.TimerDefinition.Retry;
import io.github.sessiontimer.internal.definition.TimerDefinition.Stage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.PropertySource;

class SettingsReaderTest {

    private static final String YAML = """
            session-timer:
              poll-interval: 2s
              retry: { max-attempts: 3 }
              timers:
                agent-reply:
                  handler-timeout: 1m
                  on-start: restart
                customer-idle:
                  stages:
                    - { name: warn, after: 3m }
                    - { name: close, after: 2m }
            """;

    @Test
    void theDefaultsAreTheDocumentedOnes() {
        TimerDefinition timer = new TimerDefinition(
                "default",
                "default",
                List.of(new Stage("timeout", ofMinutes(5))),
                false,
                null,
                false,
                null,
                Duration.ZERO,
                ofMinutes(5),
                new Retry(10, ofSeconds(1), ofMinutes(5)),
                new Overdue(ofMinutes(1), Overdue.Action.FIRE),
                0,
                0,
                0,
                0,
                false,
                ofMinutes(10),
                Duration.ZERO,
                Duration.ZERO,
                false,
                true);
        assertThat(read())
                .isEqualTo(new Settings(
                        "application",
                        false,
                        OptionalInt.empty(),
                        OptionalInt.empty(),
                        8,
                        500,
                        ofSeconds(1),
                        ofSeconds(15),
                        ofSeconds(2),
                        ofSeconds(20),
                        0,
                        new Settings.OutboxSettings(
                                false,
                                OutboxProperties.SchemaInitialization.EMBEDDED,
                                Optional.empty(),
                                Duration.ofSeconds(1),
                                Duration.ofHours(2)),
                        List.of(timer),
                        Map.of(),
                        List.of(),
                        List.of()));
    }

    @Test
    void aTimerInheritsEachKeyThatItDoesNotSet() throws IOException {
        Settings settings = read(yaml("""
                spring.application.name: chat
                session-timer:
                  workers: 3
                  timeout: 1m
                  max-lifetime:
                  retry: { max-attempts: 3, backoff: 2s }
                  timers:
                    order: { retry: { backoff: 7s }, concurrency: 2 }
                    empty: { timeout: }
                    bare:
                    "[with.dot]": { timeout: 9s }
                    default: { priority: 4 }
                """));
        assertThat(settings.namespace()).isEqualTo("chat");
        assertThat(settings.timers())
                .map(TimerDefinition::name)
                .containsExactly("bare", "default", "empty", "order", "with.dot");
        assertThat(settings.timer("order").retry()).isEqualTo(new Retry(3, ofSeconds(7), ofMinutes(5)));
        assertThat(settings.timers())
                .map(timer -> timer.firstStage().after().toSeconds())
                .containsExactly(60L, 60L, 60L, 60L, 9L);
        assertThat(settings.timers()).map(TimerDefinition::concurrency).containsExactly(0, 0, 0, 2, 0);
        assertThat(settings.timers()).map(TimerDefinition::priority).containsExactly(0, 4, 0, 0, 0);
    }

    @Test
    void everyWayOfTypingItGivesTheSameSettings() throws IOException {
        Settings expected = read(yaml(YAML));
        assertThat(expected.timer("customer-idle").stages())
                .containsExactly(new Stage("warn", ofMinutes(3)), new Stage("close", ofMinutes(2)));

        assertThat(read(yaml(YAML.replace(":", "\u00A0:").replace("2s", "2s\u00A0"))))
                .isEqualTo(expected);
        assertThat(read(yaml("\uFEFF" + YAML.replace("\n", "\r\n")))).isEqualTo(expected);
        assertThat(read(properties("""
                \uFEFFsessionTimer.pollInterval = PT2S \r
                session_timer.retry.max_attempts: ${attempts:3}\r
                session-timer.timers[agent-reply].handlerTimeout=60000MS\t\r
                session-timer.timers.agent-reply.onStart=RESTART\r
                session-timer.timers.customer-idle.stages[0].name=warn \r
                session-timer.timers.customer-idle.stages[0].after=pt3m\r
                session-timer.timers.customer-idle.stages.1.name=close\r
                session-timer.timers.customer-idle.stages.1.after=120s\r
                """))).isEqualTo(expected);
        assertThat(read(variables(Map.of(
                        "SESSION_TIMER_POLL_INTERVAL", "2s",
                        "SESSIONTIMER_RETRY_MAXATTEMPTS", "3",
                        "SESSION_TIMER_TIMERS_AGENT_REPLY_HANDLER_TIMEOUT", "1m",
                        "SESSION_TIMER_TIMERS_AGENT_REPLY_ON_START", "restart",
                        "SESSION_TIMER_TIMERS_CUSTOMER_IDLE_STAGES_0_NAME", "warn",
                        "SESSION_TIMER_TIMERS_CUSTOMER_IDLE_STAGES_0_AFTER", "3m",
                        "SESSION_TIMER_TIMERS_CUSTOMER_IDLE_STAGES_1_NAME", "close",
                        "SESSION_TIMER_TIMERS_CUSTOMER_IDLE_STAGES_1_AFTER", "2m"))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SESSIONTIMER_TIMERS_AGENTREPLY_TIMEOUT",
                "SESSION_TIMER_TIMERS_AGENTREPLY_TIMEOUT",
                "SESSION_TIMER_TIMERS_AGENT_REPLY_TIMEOUT",
                "session-timer.timers.agentReply.timeout"
            })
    void anOverrideInAnotherSpellingChangesTheTimerAndNotItsName(String variable) throws IOException {
        Settings settings = read(variables(Map.of(variable, "7s")), yaml(YAML));
        assertThat(settings.timers())
                .map(TimerDefinition::name)
                .containsExactly("agent-reply", "customer-idle", "default");
        assertThat(settings.timer("agent-reply").firstStage().after()).isEqualTo(ofSeconds(7));
        assertThat(settings.timer("agent-reply").restartOnStart()).isTrue();
    }

    @Test
    void variablesOfTimersWithOverlappingNamesMeanTheSameInAnyOrder() {
        Map<String, Object> variables = new TreeMap<>(Map.of(
                "SESSION_TIMER_TIMERS_ORDER_JITTER", "1s",
                "SESSION_TIMER_TIMERS_ORDER_PAID_TIMEOUT", "2s",
                "SESSIONTIMER_TIMERS_ORDERPAID_JITTER", "3s"));
        assertThat(read(variables(variables)).timers())
                .map(TimerDefinition::name)
                .containsExactly("default", "order", "order-paid");
    }

    @Test
    void punctuationBetweenDigitsTellsTimersApartInEverySource() throws IOException {
        PropertySource<?> both = yaml("session-timer.timers: {sla-1-5: {timeout: 90s}, sla-15: {timeout: 15m}}");
        assertThat(timeouts(read(both))).containsExactly("sla-1-5 90", "sla-15 900");
        assertThat(timeouts(read(variables(Map.of("SESSION_TIMER_TIMERS_SLA_1_5_TIMEOUT", "1s")), both)))
                .containsExactly("sla-1-5 1", "sla-15 900");
        assertThat(timeouts(read(variables(Map.of("SESSIONTIMER_TIMERS_SLA15_TIMEOUT", "1s")), both)))
                .containsExactly("sla-1-5 90", "sla-15 1");

        PropertySource<?> one = yaml("session-timer.timers.sla-1-5.timeout: 90s");
        assertThat(timeouts(read(properties("session-timer.timers.sla-15.timeout=15m"), one)))
                .containsExactly("sla-1-5 90", "sla-15 900");
        assertThat(timeouts(read(variables(Map.of("SESSIONTIMER_TIMERS_SLA15_TIMEOUT", "1s")), one)))
                .containsExactly("sla-1-5 1");
    }

    @Test
    void aVariableThatFitsTwoTimersIsRefused() throws IOException {
        PropertySource<?> file = yaml("session-timer.timers: {p-1-15: {timeout: 1s}, p-11-5: {timeout: 2s}}");
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> read(variables(Map.of("SESSIONTIMER_TIMERS_P115_TIMEOUT", "3s")), file))
                .withMessageContaining("could mean any of the timers [p-1-15, p-11-5]");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void twoSpellingsInOneFileThatAgreeAreOneTimerWithAWarning(CapturedOutput log) throws IOException {
        Settings settings = read(yaml("session-timer.timers: {agentReply: {priority: 2}, agent-reply: {timeout: 1s}}"));
        assertThat(timeouts(settings)).containsExactly("agent-reply 1");
        assertThat(settings.timer("agent-reply").priority()).isEqualTo(2);
        assertThat(log).contains("The names [agent-reply, agentReply]", "are one timer, 'agent-reply'");
    }

    private static List<String> timeouts(Settings settings) {
        return settings.timers().stream()
                .filter(timer -> !timer.name().equals("default"))
                .map(timer -> timer.name() + " " + timer.firstStage().after().toSeconds())
                .toList();
    }

    @Test
    void aHigherSourceReplacesTheWholeListOfStages() throws IOException {
        Settings settings = read(
                properties(
                        "session-timer.timers.customer-idle.stages[0].name=only\nsession-timer.timers.customer-idle.stages[0].after=1s"),
                yaml(YAML));
        assertThat(settings.timer("customer-idle").stages()).containsExactly(new Stage("only", ofSeconds(1)));
    }

    @Test
    void variablesThatKubernetesAddsAreIgnoredButATypoIsNot() {
        assertThat(read(variables(Map.of("SESSION_TIMER_PORT", "1", "SESSION_TIMER_SERVICE_HOST", "x"))))
                .isEqualTo(read());
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> read(variables(Map.of("SESSION_TIMER_TIMEOT", "1s"))))
                .withMessageContainingAll("SESSION_TIMER_TIMEOT", "Did you mean session-timer.timeout?");
    }

    @Test
    void quotesOutsideYamlDoNotEndUpInTheNamespace() {
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> read(properties("session-timer.namespace=\"chat\"")))
                .withMessageContaining("has quotes");
    }

    @Test
    void theDefaultOfOneBackoffGivesWayToTheOther() throws IOException {
        assertThat(read(properties("session-timer.retry.backoff=10m"))
                        .timer("default")
                        .retry())
                .isEqualTo(new Retry(10, ofMinutes(10), ofMinutes(10)));
        assertThat(read(properties("session-timer.retry.max-backoff=50ms"))
                        .timer("default")
                        .retry())
                .isEqualTo(new Retry(10, ofMillis(50), ofMillis(50)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            timeout: 300                                  | 'session-timer.timeout: 300'            | 300s
            timers: {a: {retry: {backoff: 1.5}}}          | timers.a.retry.backoff: 1.5             | Add the unit
            timers: {a: {stages: [{name: w, after: 60}]}} | timers.a.stages[0].after: 60            | 60s
            timeout: 5 minutes                            | timeout: 5 minutes                      | such as 90s
            timeout: -1s                                  | timeout: -1s                            | 0 to 10 years
            timeout: 4000d                                | timeout: 4000d                          | 0 to 10 years
            timout: 5m                                    | session-timer.timout: 5m                | session-timer.timeout?
            timers: {a: {retry: {max-atempts: 1}}}        | max-atempts: 1                          | timers.a.retry.max-attempts?
            timers: {a: {max-attempts: 1}}                | a.max-attempts: 1                       | timers.a.retry.max-attempts?
            idle: {timeout: 1m}                           | session-timer.idle.timeout: 1m          | session-timer.timers.idle.timeout?
            timers: {a: {business-hours: b}}              | a.business-hours: b                     | session-timer.timers.a.hours
            colour: red                                   | colour: red                             | batch-size, business-hours, command-timeout
            timers: {a: {workers: 2}}                     | timers.a.workers: 2                     | write session-timer.workers
            stages: [{name: w}]                           | session-timer.stages[0].name: w         | timers.<name>.stages[0].name
            timers: {a: 5m}                               | session-timer.timers.a: 5m              | timeout
            timers: [{name: a}]                           | session-timer.timers[0].name: a         | timers.<name>
            retry: 3                                      | session-timer.retry: 3                  | retry.max-attempts
            enabled: ture                                 | enabled: ture                           | true or false
            store: disk                                   | store: disk                             | redis, memory
            overdue: {action: skip}                       | overdue.action: skip                    | fire, drop, postpone
            workers: 0                                    | workers: 0                              | 1 or more
            workers: 2.5                                  | workers: 2.5                            | whole number
            batch-size: -1                                | batch-size: -1                          | 1 or more
            lease: 0s                                     | lease: 0s                               | 1ms or more
            shards: 2000                                  | shards: 2000                            | 1 to 1024
            poll-interval: 61s                            | poll-interval: 61s                      | at most 1m
            max-rate: 0                                   | session-timer.max-rate: 0               | leave it out
            retry: {jitter: 20}                           | retry.jitter: 20                        | a share of 0 to 1
            retry: {jitter: -0.1}                         | retry.jitter: -0.1                      | a share of 0 to 1
            retry: {backoff: 2m, max-backoff: 1m}         | retry.max-backoff: 1m                   | lower retry.backoff
            shards: 2, timers: {a: {ordered: true}}       | timers.a.ordered: true                  | shards to 1
            namespace: '${missing}'                       | namespace: ${missing}                   | Define it
            timers: {'a b': {timeout: 1s}}                | a timer 'a b'                           | A-Z
            timers: {a: {stages: [{after: 1s}]}}          | timers.a.stages[0].name is missing      | Give every stage
            timers: {a: {stages: [{name: 'w:1', after: 1s}]}}                       | name: w:1           | A-Z
            timers: {a: {stages: [{name: w, after: 1s}, {name: w, after: 1s}]}}     | stages[1].name: w   | of its own
            timers: {a: {timeout: 1s, stages: [{name: w, after: 1s}]}}              | a.timeout: 1s       | Remove it
            timers: {a: {times: 3}}                                                 | a.times: 3          | Add 'every'
            timers: {a: {every: 0}}                                                 | a.every: 0          | 1ms or more
            timers: {a: {every: 1m, times: 0}}                                      | a.times: 0          | 1 or more
            timers: {a: {stages: [{name: w, after: 1s, times: 2}]}}                 | stages[0].times: 2  | Add 'every'
            timers: {a: {every: 1m, stages: [{name: w, after: 1s}]}}                | a.every: 1m         | Move it
            timers: {a: {stages: [{name: w, after: 1s, every: 1s}, {name: x, after: 1s}]}} | 'x' would never come | Add 'times'
            timers: {re-sign: {timeout: 1s}, resign: {timeout: 2s}}                 | re-sign.timeout: 1s | two timers
            timers: {a: {'stages[1]': {name: w, after: 1s}}}                        | timers.a.stages     | 0, 1, 2
            """)
    void aMistakeIsNamedWithItsKeyItsValueAndTheFix(String written, String problem, String fix) throws IOException {
        PropertySource<?> source = yaml("session-timer: {" + written + "}");
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> read(source))
                .satisfies(refusal -> {
                    assertThat(refusal.problem()).contains(problem);
                    assertThat(refusal.fix()).contains(fix);
                });
    }
}
