package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.HistoryNote;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.NextStage;
import io.github.sessiontimer.internal.store.OpenTimeAnswers;
import io.github.sessiontimer.internal.store.OpenTimeQuestion;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.StagePlan;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.WatchedTimer;
import io.github.sessiontimer.internal.store.memory.Entry.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries out one poll, as commands/poll.lua does. */
final class MemoryPoll {

    /** A poll that comes this much late loses none of the rate. */
    private static final long RATE_SLACK = 20_000;

    private final TimerTable table;
    private final Poll poll;
    private final TimerDefinition timer;
    private final long now;
    private final Set<String> stages;
    private final DeliveryTransitions transitions;

    private final List<Claim> claims = new ArrayList<>();
    private final Set<Lease> lost = new HashSet<>();
    private final Set<Lease> givenUp = new HashSet<>();
    private final Map<Lease, Set<OpenTimeQuestion>> questions = new HashMap<>();
    private final List<Poll.Burial> buried = new ArrayList<>();
    private int claimedBytes;

    MemoryPoll(TimerTable table, Poll poll, long now) {
        this.table = table;
        this.poll = poll;
        this.timer = poll.timer();
        this.now = now;
        this.transitions = new DeliveryTransitions(table, timer, now);
        this.stages = new WatchedTimer(timer, poll.stages()).storedStages();
    }

    Poll.Reply run() {
        poll.settlements().forEach(this::settle);
        table.sweep(now);
        long wake = table.suspended || stages.isEmpty() ? Poll.NEVER : claimAll();
        if (timer.maxRate() > 0) {
            wake = Math.max(wake, (long) Math.ceil(table.pacedUntil));
        }
        return new Poll.Reply(
                now, wake == Poll.NEVER ? wake : Math.max(0, wake - now), claims, lost, buried, givenUp, questions);
    }

    private void settle(Settlement settlement) {
        Lease lease = settlement.lease();
        if (lease.token().equals(table.turn)) {
            table.turn = null;
        }
        Entry entry = table.take(lease.sessionId(), now);
        if (!entry.isHeldUnder(lease)) {
            lost.add(lease);
        } else {
            MemoryHistory.Before before = new MemoryHistory.Before(entry);
            entry = RuleSettlements.applyTo(entry, timer)
                    ? settleByRules(entry, settlement)
                    : transitions.settle(entry, settlement);
            String action = givenUp.contains(lease) ? "given_up" : HistoryNote.actionOf(settlement);
            if (action != null && entry.state != State.FIRING) {
                table.history.note(timer, action, HistoryNote.textOf(settlement), before, entry, now);
            }
        }
        table.put(entry, now);
    }

    /** It works on a copy, as the settlement may have to wait for answers about business hours. */
    private Entry settleByRules(Entry entry, Settlement sent) {
        Settlement.Answered answered = sent instanceof Settlement.Answered given
                ? given
                : new Settlement.Answered(sent, OpenTimeAnswers.none(now));
        OpenTime openTime = new OpenTime(answered.answers().byQuestion());
        RuleSettlements rules = new RuleSettlements(
                table,
                timer,
                entry.copy(),
                new Deadlines(openTime, answered.answers().asOf()));
        Entry settled = rules.settle(answered.settlement());
        if (!openTime.missing.isEmpty()) {
            questions.put(sent.lease(), openTime.missing);
            return entry;
        }
        if (rules.hasGivenUp()) {
            givenUp.add(sent.lease());
        }
        return settled;
    }

    /** Claims until something is in the way, and returns when it no longer will be. */
    private long claimAll() {
        table.pacedUntil = Math.max(table.pacedUntil, (double) (now - RATE_SLACK));
        while (true) {
            if (timer.ordered() && table.turn != null && table.turnEnds > now) {
                return table.turnEnds;
            }
            Entry waiting = table.firstWaiting(stages);
            Entry leased = table.leases.isEmpty() ? null : table.leases.first();
            boolean leaseFirst =
                    leased != null && (timer.ordered() || waiting == null || leased.at <= Math.max(now, waiting.due));
            Entry next = leaseFirst ? leased : waiting;
            if (next == null) {
                return Poll.NEVER;
            }
            long time = leaseFirst ? next.at : next.due;
            if (time > now || !hasRoomFor(next) || (isMetered(next) && table.pacedUntil > now)) {
                return time;
            }
            Entry entry = table.take(next.sessionId, now);
            boolean lostLease = entry.state == State.FIRING;
            offer(entry);
            if (lostLease) {
                table.history.noteLostLease(timer, entry, now);
            }
            table.put(entry, now);
        }
    }

    private boolean hasRoomFor(Entry entry) {
        return claims.size() < poll.room() && (claims.isEmpty() || claimedBytes + entry.size() <= poll.maxBytes());
    }

    /** Only what goes to a handler counts against the rate. */
    private boolean isMetered(Entry entry) {
        boolean lapses = entry.state == State.PENDING && timer.overdue().lapses(now - entry.due);
        return timer.maxRate() > 0 && !lapses && !transitions.diesWithItsLease(entry) && entry.paused.isEmpty();
    }

    private void offer(Entry entry) {
        if (entry.state == State.FIRING) {
            transitions.expireLease(entry);
            if (entry.state == State.DEAD) {
                buried.add(new Poll.Burial(entry.sessionId, timer.stageOrFirst(entry.stage), entry.error));
            }
        }
        if (entry.state == State.DEAD || entry.paused.isPresent()) {
            return;
        }
        entry.parked = !stages.contains(Objects.requireNonNullElse(entry.stage, ""));
        if (!entry.parked) {
            lease(entry);
        }
    }

    private void lease(Entry entry) {
        if (isMetered(entry)) {
            table.pacedUntil += 1e6 / timer.maxRate();
        }
        boolean fresh = entry.state == State.PENDING;
        transitions.claim(entry, poll);
        claimedBytes += entry.size();
        if (timer.ordered()) {
            table.turn = poll.token();
            table.turnEnds = entry.at;
        }
        StagePlan plan = new StagePlan(timer, entry.stages);
        String stage = timer.stageOrFirst(entry.stage);
        claims.add(new Claim(
                new Lease(entry.sessionId, poll.token()),
                stage,
                entry.due,
                entry.attempt,
                entry.failures,
                fresh,
                entry.sequence,
                entry.timeout.isPresent() ? entry.timeout : plan.ownAfter(stage),
                entry.limit,
                entry.group,
                entry.trace,
                entry.hours,
                entry.payload == null ? null : entry.payload.clone(),
                nextStage(entry, plan, stage)));
    }

    private @Nullable NextStage nextStage(Entry entry, StagePlan plan, String stage) {
        String next = timer.stagesFromStart() ? plan.next(stage) : null;
        if (next == null) {
            return null;
        }
        Deadlines.ensureOrigin(entry, plan.after(stage));
        return new NextStage(
                entry.origin.orElseThrow(), Deadlines.spanFromOrigin(entry, plan.after(next)), entry.hours);
    }
}
