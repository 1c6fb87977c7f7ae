package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StopResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Timers that are {@code ordered}. */
abstract class OrderContract extends Contract {

    @Test
    void equalDeadlinesAreHandledOneAtATimeInStartOrderOverTwoInstances() {
        Instance first = instance("ordered=true");
        Instance second = instance("ordered=true");
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        handler = event -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            LockSupport.parkNanos(50_000);
            running.decrementAndGet();
            failIf(heard.size() % 100 == 0);
        };
        List<String> sessions = new ArrayList<>(sessions(1100));
        Collections.shuffle(sessions, new Random(1));
        startAll(first.timers(), sessions.subList(0, 600), defaults());
        startAll(second.timers(), sessions.subList(600, 1100), defaults());
        for (int position = 1000; position > 0; position -= 100) {
            assertThat(timers.stop(sessions.remove(position))).isEqualTo(StopResult.STOPPED);
        }

        // Taking turns at each retry makes sure that both have a share.
        clock.skip(ofMinutes(5));
        for (Instance instance : List.of(first, second)) {
            instance.runUntilIdle();
            clock.skip(ofSeconds(1));
        }
        advance(ofMinutes(1));

        List<String> expected = new ArrayList<>();
        for (String session : sessions) {
            expected.add(session);
            if (expected.size() % 100 == 0) {
                expected.add(session);
            }
        }
        assertThat(each(SessionTimeoutEvent::sessionId)).isEqualTo(expected);
        assertThat(most).hasValue(1);
        assertThat(heard.stream().map(Heard::listener).distinct()).hasSize(2);
    }

    @Test
    void deadlinesComeBeforeStartOrderAndARestartGoesToTheBack() {
        instance("ordered=true");
        startAll(timers, List.of("c", "b", "a"), defaults());
        timers.start("earlier", ofMinutes(4));
        timers.start("c", defaults().restart());
        clock.skip(ofMinutes(5));

        runWhatIsDue();

        assertThat(each(SessionTimeoutEvent::sessionId)).containsExactly("earlier", "b", "a", "c");
    }

    @Test
    void aFailureHoldsUpTheRestUntilItIsADeadLetter() {
        instance("ordered=true retry.max-attempts=2 retry.backoff=1m");
        handler = event -> failIf(event.sessionId().equals("b"));
        startAll(timers, List.of("b", "a"), defaults());

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("b at 5m", "b at 6m", "a at 6m");
    }

    @Test
    void stoppingOrPausingTheFailingOneLetsTheRestGoOn() {
        instance("ordered=true retry.backoff=1m");
        handler = event -> failIf(!event.sessionId().equals("a"));
        startAll(timers, List.of("c", "b", "a"), defaults());
        advance(ofSeconds(310));
        timers.stop("c");
        advance(ofSeconds(10));
        timers.pause("b");

        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("c at 5m", "b at 5m10s", "a at 5m20s");
    }

    @Test
    void orderHoldsAcrossStages() {
        instance(IDLE, "ordered=true");
        SessionTimer idle = timers.timer("idle");
        startAll(idle, List.of("b", "a"), defaults());
        idle.start("c", ofMinutes(5));

        advance(ofMinutes(5));

        assertThat(timeline())
                .containsExactly("b warn at 3m", "a warn at 3m", "b close at 5m", "a close at 5m", "c warn at 5m");
    }
}
