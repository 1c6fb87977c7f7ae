package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.OpenTimeQuestion;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.time.Duration;
import java.util.Set;

/** Takes in what the store answers to polls. Runs on the store's threads. */
final class PollReplies {

    private final EngineContext context;
    private final Workers workers;
    private final WaitingDeliveries waiting;
    private final ShardLooks looks;
    private final DeadLetterNotices notices;
    private final OpenTimeSettlements openTime;

    PollReplies(
            EngineContext context,
            Workers workers,
            WaitingDeliveries waiting,
            ShardLooks looks,
            DeadLetterNotices notices,
            OpenTimeSettlements openTime) {
        this.context = context;
        this.workers = workers;
        this.waiting = waiting;
        this.looks = looks;
        this.notices = notices;
        this.openTime = openTime;
    }

    void answered(SentPoll sent, Poll.Reply reply) {
        long now = context.now();
        // First, so that whoever waits for the engine to settle finds the outcomes counted.
        reportOutcomes(sent, reply, now);
        context.locked(() -> {
            scheduleNextPoll(sent, reply, now);
            sent.settling().forEach(settlement -> waiting.settled(settlement.lease()));
            answerQuestions(sent, reply);
            acceptClaims(sent, reply, now);
            workers.wakeOne(now);
        });
    }

    private void reportOutcomes(SentPoll sent, Poll.Reply reply, long now) {
        TimerDefinition timer = sent.poll().timer();
        for (PendingSettlement settlement : sent.settling()) {
            if (!reply.questions().isEmpty() && reply.questions().containsKey(settlement.lease())) {
                continue;
            }
            boolean givenUp = !reply.givenUp().isEmpty() && reply.givenUp().contains(settlement.lease());
            boolean lost = !reply.lost().isEmpty() && reply.lost().contains(settlement.lease());
            Outcome outcome = lost ? settlement.whyLost(now) : givenUp ? Outcome.GIVEN_UP : settlement.result.outcome();
            if (outcome != null) {
                context.failures().settled(timer, settlement, outcome);
                context.observer().ended(timer.name(), settlement.stage, outcome);
            }
            // One that is no longer held may have been buried by the earlier poll whose answer was lost.
            if (outcome == Outcome.DEAD
                    || (lost && settlement.sentBefore && settlement.result.outcome() == Outcome.DEAD)) {
                notices.add(timer, settlement.lease().sessionId());
            }
        }
        reply.buried().forEach(burial -> reportBurial(timer, burial));
    }

    private void answerQuestions(SentPoll sent, Poll.Reply reply) {
        if (reply.questions().isEmpty()) {
            return;
        }
        for (PendingSettlement settlement : sent.settling()) {
            Set<OpenTimeQuestion> questions = reply.questions().get(settlement.lease());
            if (questions != null) {
                openTime.answer(sent.timerShard(), settlement, questions, reply.now());
            }
        }
    }

    /** For a dead letter that the store made by its own decision. */
    void reportBurial(TimerDefinition timer, Poll.Burial burial) {
        context.failures().buriedByStore(timer, burial);
        context.observer().ended(timer.name(), burial.stage(), Outcome.DEAD);
        notices.add(timer, burial.sessionId());
    }

    private void scheduleNextPoll(SentPoll sent, Poll.Reply reply, long now) {
        TimerShard timerShard = sent.timerShard();
        timerShard.lastPollFailed = false;
        timerShard.answeredAt = now;
        timerShard.neglectedFor = 0;
        timerShard.hasBacklog = reply.nextIn() == 0;
        if (sent.poll().room() > 0) {
            timerShard.lastClaimed = reply.claims().size();
        }
        context.schedule().answered(sent);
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
            delivery.lapsed = claim.fresh() && overdue.lapses(delivery.lateness(now));
            boolean needsCalendar =
                    claim.hours() != null && overdue.action() == TimerDefinition.Overdue.Action.POSTPONE;
            if (delivery.lapsed && !needsCalendar) {
                delivery.end(DeliveryResult.overdue(delivery));
            } else {
                waiting.add(delivery);
                anyForHandler |= !delivery.lapsed;
            }
        }
        if (sent.poll().room() > 0 && !anyForHandler) {
            sent.timerShard().queue.burstLimit.giveBack();
        }
    }

    void failed(SentPoll sent, Throwable failure) {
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
