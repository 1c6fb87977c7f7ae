package io.github.sessiontimer.compatibility;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.compatibility.Messages.Heard;
import io.github.sessiontimer.compatibility.Messages.Mishap;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Profile;

/** The listeners of a {@link TimerHost}. They report each timeout to the test. */
class HostListeners {

    private final Map<List<String>, Mishap> mishaps = new ConcurrentHashMap<>();
    private final SynchronousQueue<Integer> heardOfBacklog = new SynchronousQueue<>();

    void plan(String timer, String sessionId, Mishap mishap) {
        mishaps.put(List.of(timer, sessionId), mishap);
    }

    /** Returns the number of the next timer of the backlog that is heard, if one comes soon. */
    Optional<Integer> awaitNextOfBacklog() {
        try {
            return Optional.ofNullable(heardOfBacklog.poll(20, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @OnSessionTimeout(Backlog.TIMER)
    void onBacklog(SessionTimeoutEvent event) throws InterruptedException {
        var unused = heardOfBacklog.offer(Backlog.number(event.sessionId()));
        handle(event);
    }

    @OnSessionTimeout("default")
    void onDefault(SessionTimeoutEvent event) throws InterruptedException {
        handle(event);
    }

    @OnSessionTimeout("flaky")
    void onFlaky(SessionTimeoutEvent event) throws InterruptedException {
        handle(event);
    }

    @OnSessionTimeout("fragile")
    void onFragile(SessionTimeoutEvent event) throws InterruptedException {
        handle(event);
    }

    @OnSessionTimeout("remembered")
    void onRemembered(SessionTimeoutEvent event) throws InterruptedException {
        handle(event);
    }

    @OnSessionTimeout("ordered")
    void onOrdered(SessionTimeoutEvent event) throws InterruptedException {
        handle(event);
    }

    @OnSessionTimeout("staged")
    void onStaged(SessionTimeoutEvent event) throws InterruptedException {
        handle(event);
    }

    @OnSessionTimeout(value = "parked", stage = "warn")
    void onStageBeforeParked(SessionTimeoutEvent event) throws InterruptedException {
        handle(event);
    }

    private void handle(SessionTimeoutEvent event) throws InterruptedException {
        report(event);
        Mishap mishap = mishaps.get(List.of(event.timer(), event.sessionId()));
        if (mishap != null) {
            switch (mishap) {
                case THROW -> throw new IllegalStateException("The database is away");
                case HANG -> new CountDownLatch(1).await();
                case CRASH -> Runtime.getRuntime().halt(137);
            }
        }
    }

    private static void report(SessionTimeoutEvent event) {
        TimerHost.send(new Heard(
                event.timer(),
                event.sessionId(),
                event.stage(),
                event.eventId(),
                event.dueAt(),
                event.attempt(),
                event.sequence().isPresent() ? event.sequence().getAsLong() : null,
                event.payload(String.class),
                Instant.now()));
    }

    @Profile("migrations")
    static class OfMigrations {
        @OnSessionTimeout("adopted")
        void onAdopted(SessionTimeoutEvent event) {
            report(event);
        }

        @OnSessionTimeout("expired")
        void onExpired(SessionTimeoutEvent event) {
            report(event);
        }
    }

    @Profile(LaterFeatures.PROFILE)
    static class OfSla {
        @OnSessionTimeout("sla")
        void onSla(SessionTimeoutEvent event) {
            report(event);
        }
    }

    /** A host without this listener parks the stage for one that has it. */
    @ConditionalOnProperty("host.hears-parked-stage")
    static class OfParkedStage {

        @OnSessionTimeout(value = "parked", stage = "close")
        void onParked(SessionTimeoutEvent event) {
            report(event);
        }
    }
}
