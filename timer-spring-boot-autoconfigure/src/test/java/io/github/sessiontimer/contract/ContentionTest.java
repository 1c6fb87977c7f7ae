package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Many threads on several instances change one session at once. */
@Tag("store")
class ContentionTest extends Contract {

    private static final int THREADS = 64;
    private static final int ROUNDS = 10;

    private final AtomicInteger startsLessStops = new AtomicInteger();
    private final AtomicInteger pausesLessResumes = new AtomicInteger();
    private final AtomicInteger numbers = new AtomicInteger();
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

    @AfterEach
    void endThreads() {
        threads.shutdownNow();
    }

    /** A write that overwrote another would have both report a change that was made only once. */
    @Test
    void eachCallGetsAnAnswerAndNoneUndoesAnother() {
        List<Instance> instances = Stream.generate(() -> instance("timers.held.timeout=1h keep-history=1h"))
                .limit(3)
                .toList();
        SessionTimer held = timers.timer("held");
        held.start("a");

        joinAll(IntStream.range(0, THREADS)
                .mapToObj(n -> CompletableFuture.runAsync(
                        () -> contend(instances.get(n % 3).timers()), threads))
                .toList());

        assertThat(startsLessStops).hasValue(timers.status("a").isPresent() ? 1 : 0);
        assertThat(pausesLessResumes).hasValue(held.resume("a") ? 1 : 0);
        timers.stop("a");
        advance(ofHours(2));
        assertThat(each(Contract::text)).containsExactly("from " + THREADS * ROUNDS);
    }

    private void contend(SessionTimerService service) {
        SessionTimer held = service.timer("held");
        for (int round = 0; round < ROUNDS; round++) {
            int number = numbers.incrementAndGet();
            startsLessStops.addAndGet(service.start("a") == StartResult.STARTED ? 1 : 0);
            pausesLessResumes.addAndGet(held.pause("a") ? 1 : 0);
            held.start("a", defaults().restart().sequence(number).payload("from " + number));
            service.reschedule("a", ofMinutes(number));
            assertThat(held.reschedule("a", ofMinutes(round + 1))).isTrue();
            pausesLessResumes.addAndGet(held.resume("a") ? -1 : 0);
            startsLessStops.addAndGet(service.stop("a") == StopResult.STOPPED ? -1 : 0);
        }
    }
}
