package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.testing.RedisExtension;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("store")
class LeftoversTest extends Contract {

    private List<String> leftovers() {
        return Leftovers.in(RedisExtension.shared().admin(), namespace);
    }

    @Test
    void redisHoldsNothingPerSessionOnceTimersHaveEndedAndRememberHasPassed() {
        instance(IDLE, "shards=2 timers.idle.keep-fired=2m retry.max-attempts=2");
        handler = event -> failIf(event.sessionId().startsWith("dead"));
        for (String name : List.of("default", "idle")) {
            SessionTimer timer = timers.timer(name);
            timer.start("plain");
            List<String> sessions = List.of("fired", "stopped", "overtaken", "paused", "dead 1", "dead 2");
            startAll(timer, sessions, defaults().sequence(1).payload("first"));
            startAll(timer, sessions, defaults().sequence(3).payload("successor"));
            timer.stop("stopped");
            timer.stop("overtaken", 2);
            timer.stop("never started", 1);
            timer.pause("paused");
        }
        advance(ofMinutes(6));
        List.of("paused", "dead 1").forEach(timers::stopAll);
        List.of("default", "idle").forEach(name -> admin.discard(name, "dead 2"));

        advance(ofMinutes(10).minus(TICK));
        // A discard is no stop, so the later start is kept with its payload, in case a late stop still comes.
        assertThat(leftovers())
                .isNotEmpty()
                .allMatch(left -> left.matches(".*:((ended|records) (paused|dead .)|payloads .dead 2)"));

        advance(TICK);
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aServiceThatOnlyStartsAndStopsSweepsAnyNumberOfSessions() {
        instanceWith(new Object());
        joinAll(sessions(1200).stream()
                .map(id -> timers.async().stop(id, 1).toCompletableFuture())
                .toList());
        assertThat(leftovers()).hasSize(2400);

        advance(ofMinutes(10));

        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aPlainTimerIsOneMemberOfOneSortedSetWheneverItWaits() {
        instance();
        handler = event -> event.snooze(ofMinutes(1));
        timers.start("a");
        timers.pause("a");
        timers.resume("a");
        advance(ofMinutes(5));

        assertThat(leftovers()).singleElement().asString().endsWith(":default:due a");
    }

    @Test
    void callsThatFindNothingOrAreRefusedWriteNothing() {
        instance();
        timers.stopAll("a");
        timers.pause("a");
        timers.resume("a");
        timers.status("a");
        admin.replay("default", "a");
        admin.discard("default", "a");
        assertThatIllegalArgumentException().isThrownBy(() -> timers.start("x".repeat(513)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> timers.start("a", defaults().payload(new byte[256 * 1024 + 1])));

        assertThat(leftovers()).isEmpty();
    }
}
