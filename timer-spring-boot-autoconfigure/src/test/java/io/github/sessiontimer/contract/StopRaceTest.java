package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.autoconfigure.Runners;
import io.github.sessiontimer.testing.RedisExtension;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.event.EventListener;

/** Stops meet their deadlines on a real clock, while two instances compete for the timeouts. */
@Tag("store")
class StopRaceTest {

    private static final int SESSIONS = 110_000;
    private static final int ROUND = 500;

    private final String namespace = UUID.randomUUID().toString();
    private final StopResult[] stops = new StopResult[SESSIONS];
    private final AtomicIntegerArray deliveries = new AtomicIntegerArray(SESSIONS);

    final class Listener {
        final AtomicInteger heard = new AtomicInteger();

        @EventListener
        void on(SessionTimeoutEvent event) {
            deliveries.incrementAndGet(Integer.parseInt(event.sessionId()));
            heard.incrementAndGet();
        }
    }

    @Test
    void noHandlerBeginsAfterStoppedAndEveryOtherTimerFiresOnce() {
        Listener one = new Listener();
        Listener other = new Listener();
        withInstance(
                one,
                first -> withInstance(other, second -> {
                    race(List.of(first, second));
                    await().atMost(ofSeconds(60))
                            .untilAsserted(() -> assertThat(
                                            Leftovers.in(RedisExtension.shared().admin(), namespace))
                                    .isEmpty());
                }));

        Map<String, Integer> tally = new TreeMap<>();
        for (int session = 0; session < SESSIONS; session++) {
            tally.merge(
                    Objects.toString(stops[session], "no stop") + ", fired " + deliveries.get(session),
                    1,
                    Integer::sum);
        }
        System.out.println(tally);
        assertThat(tally.keySet())
                .isSubsetOf(
                        "STOPPED, fired 0",
                        "FIRING, fired 0",
                        "FIRING, fired 1",
                        "NOT_FOUND, fired 1",
                        "no stop, fired 1");
        assertThat(tally).containsEntry("no stop, fired 1", SESSIONS - 100_000);
        assertThat(List.of("STOPPED, fired 0", "FIRING, fired 1", "NOT_FOUND, fired 1"))
                .as("a real race: %s", tally)
                .allMatch(outcome -> tally.getOrDefault(outcome, 0) >= 1000);
        assertThat(List.of(one, other)).allMatch(listener -> listener.heard.get() >= 1000);
    }

    /** Each round's timeouts are tuned by the last round's results, so that on any machine about half the stops win. */
    private void race(List<SessionTimerService> instances) {
        double spread = 1e7;
        Random random = new Random(1);
        for (int from = 0; from < SESSIONS; from += ROUND) {
            SessionTimerService starter = instances.get(random.nextInt(2));
            SessionTimerService stopper = instances.get(random.nextInt(2));
            List<CompletableFuture<StartResult>> starts = new ArrayList<>();
            for (int session = from; session < from + ROUND; session++) {
                StartOptions options = defaults().timeout(ofNanos((long) (random.nextDouble() * spread)));
                starts.add(starter.async()
                        .start(
                                Integer.toString(session),
                                session % 10 == 0 ? options.payload("with a record") : options)
                        .toCompletableFuture());
            }
            assertThat(Contract.joinAll(starts)).allMatch(StartResult.STARTED::equals);
            LockSupport.parkNanos((long) Math.max(0, 1e7 - spread));

            Contract.joinAll(IntStream.range(from, from + ROUND)
                    .filter(session -> session % 11 != 0)
                    .mapToObj(session -> stopper.async()
                            .stop(Integer.toString(session))
                            .thenAccept(result -> stops[session] = result)
                            .toCompletableFuture())
                    .toList());
            long won = Arrays.stream(stops, from, from + ROUND)
                    .filter(StopResult.STOPPED::equals)
                    .count();
            spread = Math.max(1e5, spread * (won < ROUND / 2 ? 1.2 : 0.8));
        }
    }

    /** The lease is one that no stall of a busy machine outlasts, since a lost one may repeat a delivery. */
    private void withInstance(Listener listener, Consumer<SessionTimerService> test) {
        Runners.onRedis(RedisExtension.shared().propertyValues())
                .withPropertyValues(
                        "session-timer.namespace=" + namespace, "session-timer.shards=2", "session-timer.lease=2m")
                .withBean(Listener.class, () -> listener)
                .run(context -> test.accept(context.getBean(SessionTimerService.class)));
    }
}
