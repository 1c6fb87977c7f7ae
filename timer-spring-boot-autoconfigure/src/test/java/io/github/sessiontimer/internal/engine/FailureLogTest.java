package io.github.sessiontimer.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.github.sessiontimer.internal.engine.log.SummarizingLog;
import io.github.sessiontimer.internal.observability.MdcLogContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

class FailureLogTest extends EngineRig {

    private final Logger logger = (Logger) LoggerFactory.getLogger(Engine.class);
    private final List<ILoggingEvent> events = new CopyOnWriteArrayList<>();
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            event.prepareForDeferredProcessing();
            events.add(event);
        }
    };

    @BeforeEach
    void captureTheLog() {
        logContext = new MdcLogContext();
        logger.setLevel(Level.INFO);
        appender.start();
        logger.addAppender(appender);
    }

    @AfterEach
    void releaseTheLog() {
        logger.detachAppender(appender);
        logger.setLevel(null);
    }

    @Test
    void aFailureIsLoggedWithItsMdcAndTheNextHandlerSeesNoneOfIt() {
        workers = 1;
        timer = Definitions.timer("idle", "retry.backoff=1m");
        List<Map<String, String>> seen = new CopyOnWriteArrayList<>();
        engine(timeout -> {
            seen.add(MDC.getCopyOfContextMap());
            MDC.put("tenant", "7");
            throw new IllegalStateException("Down");
        });

        start("a");
        eventually().until(() -> outcomes.size() == 1);
        start("b");
        eventually().until(() -> outcomes.size() == 2);

        assertThat(seen.get(1)).isEqualTo(Map.of("timer", "idle", "sessionId", "b"));
        assertThat(events.get(0).getMDCPropertyMap())
                .isEqualTo(Map.of("timer", "idle", "sessionId", "a", "tenant", "7"));
        assertThat(events.get(1).getMDCPropertyMap()).isEqualTo(Map.of("timer", "idle", "sessionId", "a"));
        assertThat(lines().get(1)).contains("is tried again", "60000 ms");
    }

    @Test
    void aHandlerThatFailsAfterItsTimerWasStoppedIsNotSaidToBeRetried() {
        engine(timeout -> {
            stopElsewhere("a");
            throw new IllegalStateException("The commit failed");
        });

        start("a");

        eventually().until(() -> outcomes.equals(List.of(Outcome.SUPERSEDED)));
        assertThat(lines())
                .containsExactly(
                        "A handler failed: timer 'idle', session 'a', stage 'timeout', attempt 1",
                        "A failed timeout gets no retry, as its timer was stopped or restarted: "
                                + "timer 'idle', session 'a', stage 'timeout', attempt 1.");
    }

    @Test
    void thousandsOfFailuresGiveOneStackTraceForEachKindAndAreAllCounted() {
        timer = Definitions.timer("idle", "retry.max-attempts=1");
        IntStream.range(0, 2000).forEach(n -> start("s" + n));
        start("odd");
        Engine engine = engine(timeout -> {
            String session = sessionOf(timeout);
            throw session.equals("odd") ? new ArithmeticException() : new IllegalStateException("No chat " + session);
        });
        eventually().until(() -> outcomes.size() == 2001);

        engine.stop(Duration.ZERO).join();

        assertThat(events).hasSizeLessThan(12);
        assertThat(events)
                .filteredOn(event -> event.getThrowableProxy() != null)
                .hasSize(2);
        assertThat(lines().stream()
                        .filter(line -> line.contains("failed with java.lang.IllegalStateException: "))
                        .mapToInt(line -> Integer.parseInt(line.replaceAll(".*: (\\d+) more.*", "$1")))
                        .sum())
                .isEqualTo(1999);
    }

    @Test
    void repeatsAreSummedUpEveryTenSecondsAndLoggedInFullAgainAfterAQuietSpell() {
        AtomicLong now = new AtomicLong();
        SummarizingLog log = new SummarizingLog(now::get);
        SummarizingLog.Kind kind = new SummarizingLog.Kind(false, "Failures");
        IntStream.range(0, 100).forEach(n -> log.log(kind, "s" + n, () -> "In full " + n, null));

        log.turn(now.addAndGet(TimeUnit.SECONDS.toNanos(9)));
        assertThat(lines()).hasSize(1);
        log.turn(now.addAndGet(TimeUnit.SECONDS.toNanos(1)));
        log.turn(now.addAndGet(TimeUnit.MINUTES.toNanos(5)));
        log.log(kind, "late", () -> "In full again", null);

        assertThat(lines())
                .containsExactly(
                        "In full 0",
                        "Failures: 99 more, among them the sessions 's1', 's2', 's3', 's4', 's5'.",
                        "In full again");
    }

    private List<String> lines() {
        return events.stream().map(ILoggingEvent::getFormattedMessage).toList();
    }
}
