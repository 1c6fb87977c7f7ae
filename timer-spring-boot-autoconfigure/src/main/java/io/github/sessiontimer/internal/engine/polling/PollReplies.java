package io.github.sessiontimer.internal.engine.polling;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.github.sessiontimer.internal.engine.state.Delivery;
import io.github.sessiontimer.internal.engine.state.Endings;
import io.github.sessiontimer.internal.engine.state.EngineContext;
import io.github.sessiontimer.internal.engine.state.PendingSettlement;
import io.github.sessiontimer.internal.engine.state.SentPoll;
import io.github.sessiontimer.internal.engine.state.TimerShard;
import io.github.sessiontimer.internal.engine.workers.WaitingDeliveries;
import io.github.sessiontimer.internal.engine.workers.Workers;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Settled;
import io.github.sessiontimer.internal.store.ClockBounds;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.time.Duration;

/** Takes in what the store answers to polls. Runs on the store's threads. */
public final class PollReplies {

    /** The reply to a poll that takes no suspect does not tell whether one waits. */
    private static final long SUSPECTS_RECHECK_MICROS = 200_000;

    private final EngineContext context;
    private final Workers workers;
    private final WaitingDeliveries waiting;
    private final ShardLooks looks;
    private final DeadLetterNotices notices;
    private final CalendarLookups calendarLookups;

    public PollReplies(
            EngineContext context,
            Workers workers,
            WaitingDeliveries waiting,
            ShardLooks looks,
            DeadLetterNotices notices,
            CalendarLookups calendarLookups) {
        this.context = context;
        this.workers = workers;
        this.waiting = waiting;
        this.looks = looks;
        this.notices = notices;
        this.calendarLookups = calendarLookups;
    }

    void answered(SentPoll sent, Poll.Reply reply) {
        long now = context.now();
        // First, so that whoever waits for the engine to settle finds the outcomes counted.
        reportOutcomes(sent, reply, now);
        context.locked(() -> {
            scheduleNextPoll(sent, reply, now);
            sent.settling().forEach(settlement -> waiting.settled(settlement.lease()));
            lookUpCalendars(sent, reply);
            acceptClaims(sent, reply, now);
            workers.wakeOne(now);
        });
    }

    private void reportOutcomes(SentPoll sent, Poll.Reply reply, long now) {
        TimerDefinition timer = sent.poll().timer();
        for (int i = 0; i < reply.results().size(); i++) {
            if (reply.results().get(i) instanceof Poll.Result.Made made) {
                reportOutcome(timer, sent.settling().get(i), made.settled(), now);
            }
        }
        reply.buried().forEach(burial -> reportBurial(timer, burial));
    }

    private void reportOutcome(TimerDefinition timer, PendingSettlement pending, Settled settled, long now) {
        Outcome outcome = pending.outcomeOf(settled, now);
        Ending.Failed failure = pending.failure();
        if (outcome != null && failure != null) {
            context.failures().settled(pending.claim, failure, outcome, pending.sentBefore);
        }
        if (outcome != null) {
            context.observer().ended(timer.name(), pending.claim.stage(), outcome);
        }
        // One that is no longer held may have been buried by the earlier poll whose answer was lost.
        if (settled == Settled.DEAD || (settled == Settled.NOT_HELD && pending.sentBefore && failure != null)) {
            notices.add(timer, pending.lease().sessionId(), pending.claim.dueAt());
        }
    }

    private void lookUpCalendars(SentPoll sent, Poll.Reply reply) {
        for (int i = 0; i < reply.results().size(); i++) {
            if (reply.results().get(i) instanceof Poll.Result.CalendarNeeded needed) {
                calendarLookups.lookUp(sent.timerShard(), sent.settling().get(i), needed.hours());
            }
        }
    }

    /** For a dead letter that the store made by its own decision. */
    public void reportBurial(TimerDefinition timer, Poll.Burial burial) {
        context.failures().buriedByStore(timer, burial);
        context.observer().ended(timer.name(), burial.stage(), Outcome.DEAD);
        notices.add(timer, burial.sessionId(), burial.dueAt());
    }

    private void scheduleNextPoll(SentPoll sent, Poll.Reply reply, long now) {
        TimerShard timerShard = sent.timerShard();
        timerShard.lastPollFailed = false;
        timerShard.answeredAt = now;
        timerShard.clock =
                ClockBounds.of(reply.now(), sent.sentAt() / 1000, now / 1000).after(timerShard.clock);
        timerShard.neglectedFor = 0;
        timerShard.hasBacklog = reply.nextIn() == 0;
        if (sent.poll().room() > 0) {
            timerShard.lastClaimed = reply.claims().size();
        }
        timerShard.queue.shardsWithGroups.set(timerShard.shard, reply.groups() != Poll.Groups.NONE);
        if (reply.groups() == Poll.Groups.PASSED_OVER) {
            timerShard.queue.heldBackAt = now;
            context.schedule().passedOver(timerShard, sent.poll().groupRooms().withoutRoom());
        }
        context.schedule().answered(sent);
        if (!sent.poll().takesSuspect()) {
            context.schedule().expect(timerShard, now, SUSPECTS_RECHECK_MICROS);
        }
        if (reply.nextIn() != Poll.NEVER) {
            // Counted from the request, the next poll reaches the store just as the deadline comes.
            context.schedule().expect(timerShard, sent.sentAt(), reply.nextIn());
        }
    }

    private void acceptClaims(SentPoll sent, Poll.Reply reply, long now) {
        boolean anyForHandler = false;
        for (Claim claim : reply.claims()) {
            Delivery delivery = new Delivery(context, sent, claim, now, reply.now());
            TimerDefinition.Overdue overdue = delivery.timer().overdue();
            delivery.lapsed = claim.lapses(reply.now());
            boolean needsCalendar =
                    claim.countdown().hours != null && overdue.action() == TimerDefinition.Overdue.Action.POSTPONE;
            if (delivery.lapsed && !needsCalendar) {
                delivery.end(Endings.overdue(delivery));
            } else {
                waiting.add(delivery);
                anyForHandler |= !delivery.lapsed;
            }
        }
        if (sent.poll().room() > 0 && !anyForHandler) {
            sent.timerShard().queue.burstLimit.giveBack();
        }
    }

    public void failed(SentPoll sent, Throwable failure) {
        TimerShard timerShard = sent.timerShard();
        context.locked(() -> {
            timerShard.lastPollFailed = true;
            timerShard.neglectedFor = 0;
            context.schedule().failed(sent);
            if (failure instanceof TimerStoreUnavailableException) {
                looks.retrySoon(timerShard.shard);
            }
        });
        if (sent.poll().room() > 0) {
            context.store().releaseStranded(sent.poll(), Duration.ofNanos(context.now() - sent.sentAt()));
        }
        String timer = timerShard.timer().name();
        context.observer().storeFailed(timer);
        context.failures().storeFailed("Cannot poll timer '" + timer + "'. Other timers go on.", failure);
    }
}
