package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.StagePlan;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Ends one delivery of an entry that has its own stages or business hours, or counts its stages from the start, as
 * lib/rule-settlements.lua does.
 */
final class RuleSettlements {

    private final DeliveryTransitions transitions;
    private final Deadlines deadlines;
    private final TimerDefinition timer;
    private final Entry entry;
    private final StagePlan plan;
    private final @Nullable String following;
    /** The following stage, if it is counted from the start, and so has a deadline already. */
    private final @Nullable String waiting;

    private boolean givenUp;

    RuleSettlements(TimerTable table, TimerDefinition timer, Entry entry, Deadlines deadlines) {
        this.transitions = new DeliveryTransitions(table, timer, deadlines.now());
        this.deadlines = deadlines;
        this.timer = timer;
        this.entry = entry;
        this.plan = new StagePlan(timer, entry.stages);
        this.following = plan.next(timer.stageOrFirst(entry.stage));
        this.waiting = timer.stagesFromStart() ? following : null;
    }

    static boolean applyTo(Entry entry, TimerDefinition timer) {
        return entry.hours != null || !entry.stages.isEmpty() || timer.stagesFromStart();
    }

    /** Returns the entry to store. */
    Entry settle(Settlement settlement) {
        if (waiting != null) {
            Deadlines.ensureOrigin(entry, plan.after(timer.stageOrFirst(entry.stage)));
        }
        if (settlement instanceof Settlement.Advance advance) {
            return following == null
                    ? entry.finished(timer, true, deadlines.now())
                    : advance(advance, following, advance.jitter(timer));
        } else if (settlement instanceof Settlement.Defer defer) {
            return defer(defer);
        } else if (waiting != null && givesUp(settlement, waiting)) {
            givenUp = true;
            return advance(settlement, waiting, 0);
        }
        return transitions.settle(entry, settlement);
    }

    boolean hasGivenUp() {
        return givenUp;
    }

    /** Counted from the start, a stage may be overdue already. It is then due no earlier than the one before it was. */
    private Entry advance(Settlement settlement, String stage, long jitter) {
        long earliest = entry.due;
        transitions.settle(entry, new Settlement.Advance(settlement.lease(), stage, 0));
        if (timer.stagesFromStart()) {
            deadlines.setFromStart(entry, plan.after(stage), jitter, OptionalLong.empty());
            entry.due = Math.max(entry.due, earliest);
        } else {
            deadlines.set(entry, from(), plan.after(stage) + jitter, OptionalLong.empty());
        }
        return entry;
    }

    /** A snooze that would hold up the waiting stage ends its own instead. */
    private Entry defer(Settlement.Defer defer) {
        long due = entry.due;
        transitions.settle(entry, defer);
        deadlines.set(entry, from(), defer.delay(), defer.withinLifetime() ? entry.limit : OptionalLong.empty());
        if (waiting != null && defer.withinLifetime() && isDueBy(waiting, entry.due)) {
            entry.due = due;
            return advance(defer, waiting, 0);
        }
        return entry;
    }

    private boolean givesUp(Settlement settlement, String next) {
        return settlement instanceof Settlement.Bury
                || (settlement instanceof Settlement.Retry retry && isDueBy(next, from() + retry.delay()));
    }

    private boolean isDueBy(String stage, long time) {
        long after = plan.after(stage);
        return entry.origin.orElseThrow() + Deadlines.spanFromOrigin(entry, after) <= time
                && deadlines.ofStage(entry, after) <= time;
    }

    private long from() {
        return entry.paused.orElse(deadlines.now());
    }
}
