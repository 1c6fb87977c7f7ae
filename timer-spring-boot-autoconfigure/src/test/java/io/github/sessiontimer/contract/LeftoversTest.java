package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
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
        assertThat(leftovers()).isNotEmpty().allMatch(left -> left.matches(".*:(schedule|records) (paused|dead .)"));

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
        timers.start("a");
        timers.pause("a");
        advance(ofMinutes(5));
        timers.resume("a");
        timers.reschedule("a", ofMinutes(1));

        assertThat(leftovers()).singleElement().asString().endsWith(":default:schedule a");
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

    @Test
    void eraseLeavesNothingOfTheSessionInAnyKey() {
        instance(
                IDLE,
                "keep-history=1d keep-fired=1d retry.max-attempts=2 retry.backoff=1m timers.idle.ordered=true",
                "timers.fired.timeout=1m timers.stopped.timeout=1m");
        StartOptions rich = defaults().group("acme").payload("large".repeat(1000));
        handler = event -> failIf(event.timer().equals("default"));
        timers.timer("fired").start("a", rich);
        timers.timer("stopped").stop("a", 1);
        timers.start("a", rich.sequence(1));
        advance(ofMinutes(6));
        timers.start("a", rich.sequence(2));
        advance(ofMinutes(5));
        timers.start("a", rich.sequence(3));
        timers.start("a", rich.sequence(5).group("other"));
        timers.timer("idle").start("a", rich);
        assertThat(admin.deadLetters("default", 0)).hasSize(1);
        List<String> before = leftovers();
        timers.start("b", rich.sequence(1));
        before.removeIf(sharedWithNeighbour -> sharedWithNeighbour.endsWith(":groups acme"));
        int neighbours = leftovers().size() - before.size();

        assertThat(admin.erase("a")).isTrue();

        assertThat(leftovers()).hasSize(neighbours).doesNotContainAnyElementsOf(before);
        assertThat(admin.history("a")).isEmpty();
        assertThat(admin.erase("a")).isFalse();
        assertThat(admin.erase("b")).isTrue();
        assertThat(leftovers()).isEmpty();
        assertThat(timers.start("a", defaults().sequence(1))).isEqualTo(StartResult.STARTED);
    }

    @Test
    void eraseFindsASessionOfWhichOnlyHistoryIsLeft() {
        instance("keep-history=1d");
        timers.start("a");
        timers.stop("a");

        assertThat(admin.erase("a")).isTrue();

        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aHandlerThatFailsAfterItsSessionWasErasedWritesNothingBack() {
        instance("keep-history=1d retry.max-attempts=1");
        handler = event -> failIf(admin.erase("a"));
        timers.start("a", defaults().group("acme").payload("secret"));

        advance(ofMinutes(6));

        assertThat(timeline()).containsExactly("a at 5m");
        assertThat(leftovers()).isEmpty();
    }
}
