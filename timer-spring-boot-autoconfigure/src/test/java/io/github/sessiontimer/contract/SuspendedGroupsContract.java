package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.internal.store.Polls;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A suspended group waits, and nobody else does. */
abstract class SuspendedGroupsContract extends Contract {

    @ParameterizedTest
    @ValueSource(strings = {"acme", "<b>\"é\\\n\0", "a:suspended"})
    void itWaitsInEveryTimerAndInstanceAndUsesNoAttempt(String group) {
        instance("timers.other.timeout=1m");
        instance("timers.other.timeout=1m");
        admin.suspendGroup(group);
        timers.start("waits", defaults().timeout(ofSeconds(1)).group(group));
        timers.timer("other")
                .start("waits too", defaults().timeout(ofSeconds(1)).group(group));
        timers.start("goes", defaults().timeout(ofSeconds(2)).group("sound"));

        advance(ofSeconds(15));
        assertThat(timeline()).containsExactly("goes at 2s");
        assertThat(admin.suspendedGroups()).containsExactly(group);

        admin.resumeGroup(group);
        runWhatIsDue();
        assertThat(timeline()).containsExactlyInAnyOrder("goes at 2s", "waits at 15s", "waits too at 15s");
        assertThat(each(SessionTimeoutEvent::attempt)).containsOnly(1);
        assertThat(admin.suspendedGroups()).isEmpty();
    }

    @Test
    void soDoItsRetriesAndReplays() {
        instance("timers.once.retry.max-attempts=1");
        handler = event -> failIf(true);
        startGroup(timers.timer("default"), "acme", 1, ofSeconds(1));
        startGroup(timers.timer("once"), "acme", 1, ofSeconds(1));
        advance(ofSeconds(1));

        admin.suspendGroup("acme");
        admin.replayAll("once");
        advance(ofSeconds(30));
        assertThat(heard).hasSize(2);

        admin.resumeGroup("acme");
        runWhatIsDue();
        assertThat(heard).hasSize(4);
    }

    @Test
    void soDoesWhatWaitedForItsListener() {
        Instance other = instanceWith(new Closings(), IDLE);
        startGroup(timers.timer("idle"), "acme", 150, ofSeconds(1));
        startGroup(timers.timer("idle"), "sound", 1, ofSeconds(2));
        advance(ofSeconds(2));
        admin.suspendGroup("acme");
        shutDown(other);
        instance(IDLE);

        runWhatIsDue();
        assertThat(groupsHeard()).containsExactly("sound");

        admin.resumeGroup("acme");
        runWhatIsDue();
        assertThat(heard).hasSize(151);
    }

    @Test
    void anOrderedTimerWaitsAtTheGroupsFirstTimeout() {
        instance("ordered=true");
        startGroup(timers.timer("default"), "first", 1, ofSeconds(1));
        startGroup(timers.timer("default"), "acme", 1, ofSeconds(2));
        startGroup(timers.timer("default"), "last", 1, ofSeconds(3));
        admin.suspendGroup("acme");

        advance(ofDays(1));
        assertThat(groupsHeard()).containsExactly("first");

        admin.resumeGroup("acme");
        runWhatIsDue();
        assertThat(groupsHeard()).containsExactly("first", "acme", "last");
    }

    @Test
    void aTimerThatIsNoLongerOrderedGoesOnWithTheOthers() {
        Instance ordered = instance("ordered=true");
        startGroup(timers.timer("default"), "acme", 2, ofSeconds(1));
        startGroup(timers.timer("default"), "before", 1, ofSeconds(2));
        admin.suspendGroup("acme");
        shutDown(ordered);
        instance();
        startGroup(timers.timer("default"), "after", 1, ofSeconds(3));

        advance(ofSeconds(4));
        assertThat(timeline()).containsExactly("before-0 at 2s", "after-0 at 3s");

        admin.resumeGroup("acme");
        runWhatIsDue();
        assertThat(groupsHeard()).containsExactly("before", "after", "acme", "acme");
    }

    @Test
    void manyOfThemCostAnotherGroupNoPoll() {
        Instance instance = instance();
        for (String group : sessions(50)) {
            admin.suspendGroup(group);
            startGroup(timers.timer("default"), group, 1, ofSeconds(1));
        }
        startGroup(timers.timer("default"), "sound", 1, ofSeconds(2));
        clock.skip(ofSeconds(2));

        Poll poll = Polls.of(instance.definition("default"), 0, Set.of("timeout"), List.of(), 1, "only", ofDays(1));

        assertThat(instance.store().poll(poll).join().claims())
                .extracting(claim -> claim.lease().sessionId())
                .containsExactly("sound-0");
    }

    @Test
    void aBadNameAndOneGroupTooManyAreRefused() {
        Instance instance = instance();
        joinAll(sessions(1000).stream()
                .map(group -> instance.store().suspendGroup(group, 0, true, List.of()))
                .toList());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.suspendGroup(""))
                .withMessageContaining("is empty");
        assertThatIllegalStateException()
                .isThrownBy(() -> admin.suspendGroup("one more"))
                .withMessageContaining("1000");
        admin.suspendGroup("s1");
        assertThat(admin.suspendedGroups()).hasSize(1000);
    }
}
