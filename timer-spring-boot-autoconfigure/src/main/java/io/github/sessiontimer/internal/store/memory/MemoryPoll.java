package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.WatchedTimer;
import io.github.sessiontimer.internal.store.memory.Entry.State;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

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
        return new Poll.Reply(now, wake == Poll.NEVER ? wake : Math.max(0, wake - now), claims, lost, buried);
    }

    private void settle(Settlement settlement) {
        Lease lease = settlement.lease();
        if (lease.token().equals(table.turn)) {
            table.turn = null;
        }
        Entry entry = table.take(lease.sessionId(), now);
        if (entry.isHeldUnder(lease)) {
            entry = transitions.settle(entry, settlement);
        } else {
            lost.add(lease);
        }
        table.put(entry, now);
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
            offer(entry);
            table.put(entry, now);
        }
    }

    private boolean hasRoomFor(Entry entry) {
        return claims.size() < poll.room() && (claims.isEmpty() || claimedBytes + entry.size() <= poll.maxBytes());
    }

    /** Only what goes to a handler counts against the rate. */
    private boolean isMetered(Entry entry) {
        boolean lapses = entry.state == State.PENDING && timer.overdue().lapses(now - entry.due);
        boolean dies = entry.begun && entry.failures + 1 >= timer.retry().maxAttempts();
        return timer.maxRate() > 0 && !lapses && !dies && entry.paused.isEmpty();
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
        claims.add(new Claim(
                new Lease(entry.sessionId, poll.token()),
                timer.stageOrFirst(entry.stage),
                entry.due,
                entry.attempt,
                entry.failures,
                fresh,
                entry.sequence,
                entry.timeout,
                entry.limit,
                entry.payload == null ? null : entry.payload.clone()));
    }
}
