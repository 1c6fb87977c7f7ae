package io.github.sessiontimer.internal.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.store.Polls;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Orders of replies that are too rare to bring about in a running engine. */
class PollScheduleTest {

    private final PollSchedule schedule = new PollSchedule(new Alarm());
    private final TimerQueue queue = new TimerQueue(
            new WatchedTimer(Definitions.timer("idle", ""), Set.of(TimerDefinition.ONLY_STAGE)), 1, false, 2, 0);
    private final TimerShard first = queue.shards.get(0);
    private final TimerShard second = queue.shards.get(1);

    @Test
    void aDeadlineThatWasSetCenturiesAheadByHandHoldsUpNoOther() {
        schedule.expect(first, 2_000, 900_000_000_000_000_000L);
        schedule.expect(second, 1_000, 0);

        schedule.advanceTo(3_000);

        assertThat(queue.dueShards).containsExactly(second);
    }

    @Test
    void aPollThatIsAnsweredAfterAnotherHasFailedEndsTheHold() {
        SentPoll failing = send("a");
        SentPoll slow = send("b");
        schedule.failed(failing);
        schedule.endHold(first); // The look that a failure asks for is answered ahead of the other poll.

        schedule.answered(slow);

        assertThat(schedule.urgent()).containsExactly(first);
    }

    private SentPoll send(String token) {
        Poll poll = Polls.of(queue.timer, 0, queue.stages, List.of(), 100, token, Duration.ofMinutes(1));
        SentPoll sent = new SentPoll(first, poll, List.of(), 0);
        schedule.sent(sent);
        return sent;
    }
}
