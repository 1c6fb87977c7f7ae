package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** Who gets a worker, and for how long. */
abstract class WorkersContract extends Contract {

    /** Repeated, as it races the poller with the end of each handler. */
    @RepeatedTest(25)
    void whenWorkersAreShortTheHigherPriorityGoesFirst() {
        instance("workers=1 timers.urgent.priority=5 timers.minor.priority=-5");
        handler = event -> clock.skip(ofMillis(45));
        int seconds = 0;
        for (String name : List.of("minor", "default", "urgent")) {
            startAll(timers.timer(name), sessions(5), defaults().timeout(ofSeconds(++seconds)));
        }
        clock.skip(ofSeconds(seconds));

        runWhatIsDue();

        assertThat(each(SessionTimeoutEvent::timer))
                .isEqualTo(Stream.of("urgent", "default", "minor")
                        .flatMap(name -> Collections.nCopies(5, name).stream())
                        .toList());
    }

    @Test
    void aTimerHoldsNoMoreWorkersThanItsConcurrencyAndLeavesTheRestToOthers() {
        instance("workers=4 timers.narrow.concurrency=2 timers.narrow.priority=1");
        CountDownLatch otherHandled = new CountDownLatch(1);
        CountDownLatch pair = new CountDownLatch(2);
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        handler = event -> {
            if (event.timer().equals("default")) {
                otherHandled.countDown();
                return;
            }
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            pair.countDown();
            pair.await();
            otherHandled.await();
            Thread.sleep(2);
            running.decrementAndGet();
        };
        startAll(timers.timer("narrow"), sessions(40), defaults());
        timers.start("other");

        advance(ofMinutes(5));

        assertThat(heard).hasSize(41);
        assertThat(most).hasValue(2);
    }

    @Test
    void aHandlerThatRunsOutOfTimeIsInterruptedAndHasFailed() {
        instance("handler-timeout=2s retry.max-attempts=2 retry.backoff=1m");
        handler = event -> {
            clock.skip(ofMillis(2100));
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException expected) {
                // Even a normal return is no success now.
            }
        };
        timers.start("a");

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("a at 5m", "a at 6m2.1s");
        assertThat(admin.deadLetters("default", 0).get(0).error()).contains("handler-timeout of 2000 ms");
    }

    @Test
    void aHandlerThatIgnoresItsInterruptLosesItsWorkerAndItsDelivery() {
        instance("workers=1 handler-timeout=2s retry.backoff=1m");
        Semaphore release = new Semaphore(0);
        handler = event -> {
            if (heard.size() == 1) {
                clock.skip(ofMillis(2100));
                while (!Thread.interrupted()) {
                    LockSupport.park();
                }
                clock.skip(ofMillis(1900));
                release.acquireUninterruptibly();
            }
        };
        timers.start("stuck");
        timers.start("next", ofSeconds(330));

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("stuck at 5m", "next at 5m30s", "stuck at 6m4s");
        assertThat(heard.get(0).event().isCurrent()).isFalse();
        release.release();
    }
}
