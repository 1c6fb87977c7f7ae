package io.github.sessiontimer.internal.engine.polling;

import io.github.sessiontimer.internal.engine.state.EngineContext;
import io.github.sessiontimer.internal.engine.state.PendingSettlement;
import io.github.sessiontimer.internal.engine.state.PollSchedule;
import io.github.sessiontimer.internal.engine.state.SentPoll;
import io.github.sessiontimer.internal.engine.state.TimerQueue;
import io.github.sessiontimer.internal.engine.state.TimerShard;
import io.github.sessiontimer.internal.engine.workers.WaitingDeliveries;
import io.github.sessiontimer.internal.engine.workers.Workers;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends the polls that the {@link PollSchedule} calls for, each with the room that the {@link ClaimBudget} allows.
 * Runs on the poller's thread, and never waits for a reply: {@link PollReplies} takes those in.
 */
public final class Poller {

    /** With one poll at a time, Redis would stand idle while each batch of a backlog travels and is read. */
    static final int MAX_POLLS_IN_FLIGHT = 3;

    /** A backlog gets several polls in flight only if each brings at least this many claims. */
    private static final int LARGE_BATCH = 50;

    /** Well below the number at which the resolver refuses lookups, as a refusal uses an attempt. */
    private static final int MAX_WAITING_FOR_CALENDAR = 5000;

    /** How soon it checks again for room. Mostly the end of a handler wakes it before that. */
    private static final long ROOM_CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(20);

    private final EngineContext context;
    private final PollSchedule schedule;
    private final Workers workers;
    private final WaitingDeliveries waiting;
    private final PollReplies replies;

    /** A counter alone could recur in another process, or in this one's successor. */
    private final String tokenPrefix = Long.toUnsignedString(new SecureRandom().nextLong(), 36) + "-";

    private long polls;

    public Poller(EngineContext context, Workers workers, WaitingDeliveries waiting, PollReplies replies) {
        this.context = context;
        this.schedule = context.schedule();
        this.workers = workers;
        this.waiting = waiting;
        this.replies = replies;
    }

    /** Returns how many nanoseconds after {@code turnBegan} the next turn is needed. */
    public long turn(long turnBegan) {
        List<SentPoll> planned = new ArrayList<>();
        long sleep = context.locked(() -> {
            // A poll dated from before the wait for the lock would look slow, and lose its room to a lower priority.
            plan(context.now(), planned);
            return Math.min(
                    schedule.untilNextDue(turnBegan),
                    schedule.waitsForRoom(turnBegan) ? ROOM_CHECK_INTERVAL : Long.MAX_VALUE);
        });
        planned.forEach(this::send);
        return sleep;
    }

    /** Room goes first to what is known to be due. What is left goes to the polls that have to leave anyway. */
    private void plan(long now, List<SentPoll> planned) {
        if (schedule.isPassingOver()) {
            // Before the others, so that a shard which has just had its poll comes behind them.
            ClaimBudget untouched = new ClaimBudget(context, workers, waiting, now);
            schedule.returnToPassedOver(queue -> untouched.mostFor(queue)::hasRoomFor);
        }
        schedule.advanceTo(now);
        List<TimerQueue> dueTimers = schedule.dueTimers();
        if (dueTimers.isEmpty() && schedule.urgent().isEmpty()) {
            return;
        }
        ClaimBudget budget = new ClaimBudget(context, workers, waiting, now);
        for (TimerQueue queue : dueTimers) {
            // What a higher priority leaves of the budget would go to a lower one, ahead of its own timeouts.
            boolean outranksOthers = queue.timer.priority()
                    > dueTimers.get(dueTimers.size() - 1).timer.priority();
            for (TimerShard timerShard = nextInLine(queue); timerShard != null; timerShard = nextInLine(queue)) {
                ClaimBudget.Allowance allowance = allowanceFor(timerShard, budget, outranksOthers);
                if (allowance.room() == 0) {
                    break;
                }
                planned.add(prepare(timerShard, allowance, now));
            }
        }
        for (TimerShard timerShard : schedule.urgent()) {
            planned.add(prepare(timerShard, allowanceFor(timerShard, budget, false), now));
        }
    }

    private static @Nullable TimerShard nextInLine(TimerQueue queue) {
        for (TimerShard timerShard : queue.dueShards) {
            if (timerShard.pollsInFlight < (hasLargeBacklog(timerShard) ? MAX_POLLS_IN_FLIGHT : 1)
                    && !isBehindWithSettlements(timerShard)) {
                return timerShard;
            }
        }
        return null;
    }

    /** After a failure it first has to answer a poll without room, so that no claims are stranded by the next one. */
    private static ClaimBudget.Allowance allowanceFor(TimerShard timerShard, ClaimBudget budget, boolean takeAll) {
        boolean mayClaim =
                timerShard.queue.isListenedTo() && !timerShard.lastPollFailed && !isBehindWithSettlements(timerShard);
        return mayClaim ? budget.reserve(timerShard, takeAll) : ClaimBudget.Allowance.NONE;
    }

    private static boolean hasLargeBacklog(TimerShard timerShard) {
        return timerShard.hasBacklog && timerShard.lastClaimed >= LARGE_BATCH;
    }

    /** Claims may not outrun their acknowledgements. */
    private static boolean isBehindWithSettlements(TimerShard timerShard) {
        return timerShard.unsettled.size() > MAX_POLLS_IN_FLIGHT * Poll.MAX_BATCH
                || timerShard.queue.waitingForCalendar >= MAX_WAITING_FOR_CALENDAR;
    }

    private SentPoll prepare(TimerShard timerShard, ClaimBudget.Allowance allowance, long now) {
        List<PendingSettlement> settling = takeSettlements(timerShard.unsettled);
        Poll poll = new Poll(
                timerShard.timer(),
                timerShard.shard,
                timerShard.queue.stages,
                settling.stream().map(PendingSettlement::toSend).toList(),
                timerShard.latestStoreTime(now),
                allowance.room(),
                allowance.groupRooms(),
                tokenPrefix + Long.toString(++polls, 36),
                context.settings().lease(),
                allowance.bytes(),
                !waiting.hasSuspect(),
                false);
        SentPoll sent = new SentPoll(timerShard, poll, settling, now);
        schedule.sent(sent);
        if (hasLargeBacklog(timerShard)) {
            // More is most likely due, so the next poll need not wait for this one's reply.
            schedule.expect(timerShard, now, 0);
        }
        return sent;
    }

    /** Takes as many as one poll can carry. */
    private static List<PendingSettlement> takeSettlements(Deque<PendingSettlement> unsettled) {
        List<PendingSettlement> taken = new ArrayList<>();
        int weight = 0;
        while (!unsettled.isEmpty() && weight + unsettled.getFirst().weight <= Poll.MAX_WEIGHT) {
            weight += unsettled.getFirst().weight;
            taken.add(unsettled.removeFirst());
        }
        return taken;
    }

    private void send(SentPoll sent) {
        context.callStore(
                () -> context.store().poll(sent.poll()),
                reply -> replies.answered(sent, reply),
                failure -> replies.failed(sent, failure));
    }
}
