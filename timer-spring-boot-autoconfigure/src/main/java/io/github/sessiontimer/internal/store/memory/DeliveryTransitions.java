package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.StagePlan;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.memory.Entry.State;
import java.util.OptionalLong;

/** What a claim, and each way in which a delivery can end, does to one entry, as in lib/delivery-transitions.lua. */
record DeliveryTransitions(TimerTable table, TimerDefinition timer, long now) {

    void claim(Entry entry, Poll poll) {
        String stage = timer.stageOrFirst(entry.stage);
        entry.state = State.FIRING;
        entry.stage = timer.staged() ? stage : null;
        entry.token = poll.token();
        entry.hasNextStage = new StagePlan(timer, entry.stages).next(stage) != null;
        entry.at = now + Micros.of(poll.lease());
        entry.attempt++;
    }

    /** A lease that has run out is the handler's failure only if the handler is known to have begun. */
    void expireLease(Entry entry) {
        boolean dies = diesWithItsLease(entry);
        entry.failures += entry.begun ? 1 : 0;
        if (dies) {
            entry.bury("Its instance died or froze while the handler ran, in attempt " + entry.attempt + ".", now);
        } else {
            entry.retryAfter(0, now);
        }
    }

    /** Counted from the start, only the last stage can become a dead letter. The instance gives any other up. */
    boolean diesWithItsLease(Entry entry) {
        return entry.begun
                && entry.failures + 1 >= timer.retry().maxAttempts()
                && !(timer.stagesFromStart() && entry.hasNextStage);
    }

    /** Returns the entry to store. */
    Entry settle(Entry entry, Settlement settlement) {
        if (settlement instanceof Settlement.KeepingStage keeping) {
            return settle(entry, keeping.settlement());
        } else if (settlement instanceof Settlement.Answered answered) {
            return settle(entry, answered.settlement());
        } else if (settlement instanceof Settlement.Finish finish) {
            return entry.finished(timer, finish.fired(), now);
        } else if (settlement instanceof Settlement.Advance advance) {
            entry.stage = advance.stage();
            entry.timeout = OptionalLong.empty();
            waitForNewDeadline(entry, advance.delay(), OptionalLong.empty());
        } else if (settlement instanceof Settlement.Defer defer) {
            waitForNewDeadline(entry, defer.delay(), defer.withinLifetime() ? entry.limit : OptionalLong.empty());
        } else if (settlement instanceof Settlement.Retry retry) {
            entry.failures++;
            entry.retryAfter(retry.delay(), now);
        } else if (settlement instanceof Settlement.Bury bury) {
            entry.bury(bury.error(), now);
        } else if (settlement instanceof Settlement.Release release) {
            entry.attempt--;
            if (release.fresh()) {
                entry.endDelivery(State.PENDING);
            } else {
                entry.retryAfter(0, now);
            }
        }
        return entry;
    }

    private void waitForNewDeadline(Entry entry, long delay, OptionalLong limit) {
        entry.endDelivery(State.PENDING);
        entry.due = Math.min(entry.paused.orElse(now) + delay, limit.orElse(Long.MAX_VALUE));
        entry.attempt = 0;
        entry.failures = 0;
        entry.ticket = table.ticket(timer);
    }
}
