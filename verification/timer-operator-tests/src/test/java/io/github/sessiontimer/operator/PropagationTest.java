package io.github.sessiontimer.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.operator.Hosts.Tracing;
import io.github.sessiontimer.testing.RedisExtension;
import io.micrometer.tracing.BaggageInScope;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.MDC;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;
import org.springframework.transaction.support.TransactionTemplate;

/** {@code propagate: true} with real tracers, as Spring Boot sets them up. On Redis, another instance delivers. */
class PropagationTest {

    @RegisterExtension
    static final RedisExtension redis = new RedisExtension();

    private static final StartOptions NOW = StartOptions.defaults().timeout(Duration.ZERO);

    @Nested
    class BraveOnRedis extends Promises {
        BraveOnRedis() {
            super(Tracing.BRAVE, "redis");
        }
    }

    @Nested
    class OpenTelemetryOnRedis extends Promises {
        OpenTelemetryOnRedis() {
            super(Tracing.OPEN_TELEMETRY, "redis");
        }
    }

    @Nested
    class OpenTelemetryInMemory extends Promises {
        OpenTelemetryInMemory() {
            super(Tracing.OPEN_TELEMETRY, "memory");
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Promises {

        private final Tracing tracing;
        private final String store;
        private ConfigurableApplicationContext caller;
        private ConfigurableApplicationContext handler;
        private SessionTimerService timers;
        private SessionTimer sla;

        Promises(Tracing tracing, String store) {
            this.tracing = tracing;
            this.store = store;
        }

        @BeforeAll
        void start() throws IOException {
            handler = run(true);
            caller = store.equals("memory") ? handler : run(false);
            timers = caller.getBean(SessionTimerService.class);
            sla = timers.timer("sla");
        }

        private ConfigurableApplicationContext run(boolean deliver) throws IOException {
            return Hosts.builder(tracing, redis.properties(), Application.class)
                    .web(WebApplicationType.NONE)
                    .properties(documentedExample())
                    .properties(
                            "management.tracing.sampling.probability=1",
                            "logging.level.io.github.sessiontimer.internal.engine=off",
                            "session-timer.store=" + store,
                            "session-timer.namespace=" + tracing,
                            "session-timer.deliver=" + deliver,
                            "session-timer.workers=1",
                            "session-timer.outbox.enabled=true",
                            "session-timer.command-timeout=30s",
                            "session-timer.retry.backoff=10ms",
                            "session-timer.timers.staged.propagate=true",
                            "session-timer.timers.staged.stages[0].name=warn",
                            "session-timer.timers.staged.stages[0].after=0s",
                            "session-timer.timers.staged.stages[1].name=close",
                            "session-timer.timers.staged.stages[1].after=10ms")
                    .run();
        }

        @AfterAll
        void stop() {
            caller.close();
            handler.close();
        }

        @Test
        void eachAttemptAtEachStageLinksToTheStartAndHasItsBaggage() {
            String tenant = "acme-7";
            StartOptions options = NOW.group("group").payload("payload").sequence(1);
            String start = as(tenant, () -> timers.timer("staged").start("fails-once", options));

            List<Reported> spans = awaitDeliveries("fails-once", 4, start, tenant);
            assertThat(spans).extracting(Reported::name).containsOnly("timeout staged");
            assertThat(spans).extracting(Reported::failed).containsExactly(true, false, true, false);
            assertThat(spans).allSatisfy(span -> assertThat(start).doesNotContain(span.traceId()));
        }

        @Test
        void baggageDoesNotReachTheNextHandlerOnTheThread() {
            awaitDeliveries("first", 1, as("acme", () -> sla.start("first", NOW)), "acme");

            sla.start("no-span", NOW);
            awaitDeliveries("no-span", 1, null, null);
            as("acme", () -> timers.start("not-propagated", NOW));
            awaitDeliveries("not-propagated", 1, null, null);
        }

        @Test
        void anAsynchronousStartHasItsCallersTrace() {
            awaitDeliveries("async", 1, as("acme", () -> sla.async().start("async", Duration.ZERO)), "acme");
        }

        @Test
        void aStartAfterCommitHasTheTraceOfTheCallAndNotOfTheCommit() {
            TransactionSynchronizationManager.initSynchronization();
            TransactionSynchronizationManager.setActualTransactionActive(true);
            String start;
            try {
                start = as("acme", () -> timers.change("commit").start("staged").applyAfterCommit());
                assertThat(timers.timer("staged").status("commit")).isEmpty();
                as("other", () -> {
                    TransactionSynchronizationUtils.triggerAfterCommit();
                    TransactionSynchronizationUtils.triggerAfterCompletion(0);
                });
            } finally {
                TransactionSynchronizationManager.clear();
            }
            awaitDeliveries("commit", 2, start, "acme");
        }

        @Test
        void aStartInATransactionTakesItsTraceAndItsGroupThroughTheOutbox() {
            StartOptions options = NOW.group("tenant-7").payload("payload");
            String start = new TransactionTemplate(new DataSourceTransactionManager(caller.getBean(DataSource.class)))
                    .execute(transaction -> as(
                            "acme",
                            () -> timers.change("outbox")
                                    .start("sla", options)
                                    .sequence(1)
                                    .applyInTransaction()));

            awaitDeliveries("outbox", 1, start, "acme");
            assertThat(handler.getBean(Application.class).groups).containsEntry("outbox", "tenant-7");
        }

        @Test
        void aTimerWithItsOwnRulesKeepsItsTraceThroughARescheduleASnoozeAndAReplay() {
            StartOptions options = StartOptions.defaults()
                    .stage("timeout", Duration.ofHours(1))
                    .group("tenant-7");
            String start = as("acme", () -> sla.start("snoozes-and-dies", options));
            as("operator", () -> sla.reschedule("snoozes-and-dies", Duration.ZERO));
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> caller.getBean(SessionTimerAdmin.class).replay("sla", "snoozes-and-dies"));

            assertThat(awaitDeliveries("snoozes-and-dies", 3, start, "acme"))
                    .extracting(Reported::failed)
                    .containsExactly(false, true, false);
            assertThat(handler.getBean(Application.class).groups).containsEntry("snoozes-and-dies", "tenant-7");
        }

        @Test
        void aRestartReplacesTheTraceAndAPauseKeepsIt() {
            as("first", () -> sla.start("paused"));
            sla.pause("paused");
            String restart = as("second", () -> sla.start("paused", NOW.restart()));
            as("third", () -> sla.start("paused"));
            as("fourth", () -> sla.resume("paused"));

            awaitDeliveries("paused", 1, restart, "second");
        }

        @Test
        void aSuccessorHasTheTraceOfItsOwnStart() {
            as("first", () -> sla.start("late-stop", StartOptions.defaults().sequence(1)));
            String third = as("third", () -> sla.start("late-stop", NOW.sequence(3)));
            sla.stop("late-stop", 2);

            awaitDeliveries("late-stop", 1, third, "third");
        }

        @Test
        void baggageBeyondTheLimitIsLeftOutAndTheLinkStays() {
            String fits = "x".repeat(900);
            awaitDeliveries("fits", 1, as(fits, () -> sla.start("fits", NOW)), fits);
            awaitDeliveries("large", 1, as("x".repeat(2049), () -> sla.start("large", NOW)), null);
        }

        /** Makes the call in a span that has the tenant as baggage, and returns the span as a link names it. */
        private String as(String tenant, Runnable call) {
            Tracer tracer = caller.getBean(Tracer.class);
            Span span = tracer.nextSpan().name("request").start();
            try (Tracer.SpanInScope unusedSpan = tracer.withSpan(span);
                    BaggageInScope unusedBaggage = tracer.createBaggageInScope("tenant", tenant)) {
                call.run();
            } finally {
                span.end();
            }
            return span.context().traceId() + "/" + span.context().spanId();
        }

        private List<Reported> awaitDeliveries(String sessionId, int count, String link, String tenant) {
            Application application = handler.getBean(Application.class);
            List<Reported> spans = await().atMost(Duration.ofSeconds(60))
                    .until(
                            () -> application.spans.stream()
                                    .filter(span -> sessionId.equals(span.sessionId()))
                                    .toList(),
                            found -> found.size() >= count);
            assertThat(spans).extracting(Reported::link).containsOnly(link);
            assertThat(application.seen)
                    .filteredOn(seen -> seen.sessionId().equals(sessionId))
                    .containsExactlyElementsOf(spans.stream()
                            .map(span -> new Seen(sessionId, span.traceId(), tenant, tenant))
                            .toList());
            assertThat(application.spans)
                    .extracting(Reported::name)
                    .allMatch(name -> name.matches("request|timeout .+"));
            return spans;
        }
    }

    private static Properties documentedExample() throws IOException {
        String example = Pattern.compile("(?s)```yaml(.*?)```")
                .matcher(Files.readString(Path.of("../../docs/operations.md")))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains("propagate"))
                .findFirst()
                .orElseThrow();
        YamlPropertiesFactoryBean yaml = new YamlPropertiesFactoryBean();
        yaml.setResources(new ByteArrayResource(example.getBytes(UTF_8)));
        return yaml.getObject();
    }

    /** What a handler found in its baggage and its logging context. */
    record Seen(String sessionId, String loggedTraceId, String tenant, String loggedTenant) {}

    /** A span as the tracer has reported it. */
    record Reported(String name, String sessionId, String traceId, String link, boolean failed) {

        static Reported of(MutableSpan span) {
            Map<String, String> tags = span.tags();
            String link = tags.containsKey("links[0].traceId")
                    ? tags.get("links[0].traceId") + "/" + tags.get("links[0].spanId")
                    : null;
            return new Reported(span.name(), tags.get("session.id"), span.traceId(), link, span.error() != null);
        }

        static Reported of(SpanData span) {
            String link = span.getLinks().stream()
                    .map(linked -> linked.getSpanContext().getTraceId() + "/"
                            + linked.getSpanContext().getSpanId())
                    .findFirst()
                    .orElse(null);
            String sessionId = span.getAttributes().get(AttributeKey.stringKey("session.id"));
            return new Reported(
                    span.getName(),
                    sessionId,
                    span.getTraceId(),
                    link,
                    !span.getEvents().isEmpty());
        }
    }

    @EnableAutoConfiguration
    static class Application {

        final List<Seen> seen = new CopyOnWriteArrayList<>();
        final List<Reported> spans = new CopyOnWriteArrayList<>();
        final Map<String, String> groups = new ConcurrentHashMap<>();
        private final AtomicInteger snoozerDeliveries = new AtomicInteger();
        private final ConfigurableApplicationContext context;

        Application(ConfigurableApplicationContext context) {
            this.context = context;
        }

        @OnSessionTimeout("default")
        void onDefault(SessionTimeoutEvent event) {
            String tenant = context.getBean(Tracer.class).getAllBaggage().get("tenant");
            seen.add(new Seen(event.sessionId(), MDC.get("traceId"), tenant, MDC.get("tenant")));
        }

        @OnSessionTimeout("sla")
        void onSla(SessionTimeoutEvent event) {
            onDefault(event);
            event.group().ifPresent(group -> groups.put(event.sessionId(), group));
            int delivery = event.sessionId().equals("snoozes-and-dies") ? snoozerDeliveries.incrementAndGet() : 0;
            if (delivery == 1) {
                event.snooze(Duration.ofMillis(1));
            } else if (delivery == 2) {
                throw new PermanentFailureException("The ticket has no owner");
            }
        }

        @OnSessionTimeout("staged")
        void onStaged(SessionTimeoutEvent event) {
            onDefault(event);
            if (event.sessionId().equals("fails-once") && event.attempt() == 1) {
                throw new IllegalStateException("The database is away");
            }
        }

        @Bean
        DataSource dataSource() {
            return new DriverManagerDataSource("jdbc:h2:mem:propagation;DB_CLOSE_DELAY=-1");
        }

        @Bean
        SpanHandler braveSpans() {
            return new SpanHandler() {
                @Override
                public boolean end(brave.propagation.TraceContext unused, MutableSpan span, Cause cause) {
                    return cause != Cause.FINISHED || spans.add(Reported.of(span));
                }
            };
        }

        @Bean
        SpanProcessor openTelemetrySpans() {
            return SimpleSpanProcessor.create(new SpanExporter() {
                @Override
                public CompletableResultCode export(Collection<SpanData> ended) {
                    ended.forEach(span -> spans.add(Reported.of(span)));
                    return CompletableResultCode.ofSuccess();
                }

                @Override
                public CompletableResultCode flush() {
                    return CompletableResultCode.ofSuccess();
                }

                @Override
                public CompletableResultCode shutdown() {
                    return CompletableResultCode.ofSuccess();
                }
            });
        }
    }
}
