package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.pause;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Steady starts and stops in the background, and the check that each one that returned has held. */
final class Traffic implements AutoCloseable {

    private static final Duration TIMEOUT = ofMillis(300);

    private final Service service;
    private final SessionTimerService timers;
    private final Thread thread = new Thread(this::run, "traffic");
    private final Thread blockingThread = new Thread(this::runBlocking, "blocking traffic");
    private final Map<String, Instant> started = new ConcurrentHashMap<>();
    private final Set<String> stopped = ConcurrentHashMap.newKeySet();
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    private final Queue<CompletableFuture<?>> calls = new ConcurrentLinkedQueue<>();
    private volatile boolean closed;

    Traffic(Service service, Instance instance) {
        this.service = service;
        this.timers = instance.timers();
        thread.start();
        blockingThread.start();
        awaitProgress();
    }

    /** Waits until timers that were started after this call have been delivered, enough to cover the shards. */
    void awaitProgress() {
        Instant since = Instant.now();
        await().alias("deliveries go on")
                .until(() -> started.entrySet().stream()
                                .filter(start -> start.getValue().isAfter(since))
                                .filter(start -> !service.heard(start.getKey()).isEmpty())
                                .count()
                        >= 40);
    }

    List<Throwable> failures() {
        return List.copyOf(failures);
    }

    /** Ends the traffic. No timer may be lost, early, or back after its stop, and a repeat has the same event id. */
    void assertPromisesKept() {
        close();
        calls.forEach(CompletableFuture::join);
        assertThat(failures).allMatch(TimerStoreUnavailableException.class::isInstance);
        await().untilAsserted(() -> assertThat(
                        started.keySet().stream().filter(id -> service.heard(id).isEmpty()))
                .as("lost timers")
                .isEmpty());
        started.forEach((id, calledAt) -> assertThat(service.heard(id)).allSatisfy(heard -> {
            assertThat(heard.at()).isAfterOrEqualTo(calledAt.plus(TIMEOUT));
            assertThat(heard.eventId()).isEqualTo(service.heard(id).get(0).eventId());
        }));
        assertThat(stopped)
                .isNotEmpty()
                .allSatisfy(id -> assertThat(retrying(() -> timers.status(id))).isEmpty());
    }

    /** As {@link #assertPromisesKept}, for a change that callers and handlers should not notice at all. */
    void assertUndisturbed() {
        assertPromisesKept();
        assertThat(failures).isEmpty();
        assertThat(started.keySet())
                .allSatisfy(id -> assertThat(service.heard(id)).hasSize(1));
    }

    @Override
    public void close() {
        closed = true;
        await().until(() -> !thread.isAlive() && !blockingThread.isAlive());
    }

    private void run() {
        for (int i = 0; !closed; i++) {
            String firing = "firing-" + i;
            String stopping = "stopping-" + i;
            Instant calledAt = Instant.now().truncatedTo(ChronoUnit.MICROS);
            track(timers.async().start(firing, TIMEOUT).thenRun(() -> started.put(firing, calledAt)));
            track(timers.async()
                    .start(stopping)
                    .thenCompose(result -> timers.async().stop(stopping))
                    .thenAccept(result -> {
                        assertThat(result).isEqualTo(StopResult.STOPPED);
                        stopped.add(stopping);
                    }));
            pause(ofMillis(15));
        }
    }

    private void runBlocking() {
        for (int i = 0; !closed; i++) {
            Instant calledAt = Instant.now().truncatedTo(ChronoUnit.MICROS);
            try {
                timers.start("blocking-" + i, TIMEOUT);
                started.put("blocking-" + i, calledAt);
            } catch (RuntimeException e) {
                failures.add(e);
            }
            pause(ofMillis(20));
        }
    }

    private void track(CompletionStage<Void> call) {
        calls.add(call.toCompletableFuture().exceptionally(failure -> {
            failures.add(failure.getCause());
            return null;
        }));
    }
}
