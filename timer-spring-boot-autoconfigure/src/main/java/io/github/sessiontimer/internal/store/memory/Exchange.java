package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.WatchedTimer;
import io.github.sessiontimer.internal.store.memory.Entry.State;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;

/** Carries out one poll, as settle.lua and claim.lua do. */
final class Exchange {

    /** A poll that comes this much late loses none of the rate. */
    private static final long RATE_SLACK = 20_000;

    private final Table table;
    private final Poll poll;
    private final TimerDefinition timer;
    private final long now;
    private final Set<String> stages;

    private final List<Claim> claims = new ArrayList<>();
    private final Set<Lease> lost = new HashSet<>();
    private final List<Poll.Burial> buried = new ArrayList<>();
    private int claimedBytes;

    Exchange(Table table, Poll poll, long now) {
        this.table = table;
        this.poll = poll;
        this.timer = poll.timer();
        this.now = now;
        this.stages = new WatchedTimer(timer, poll.stages()).storedStages();
    }

    Poll.Reply run() {
        poll.settlements().forEach(this::settle);
        table.sweep(now);
        long wake = table.suspended || stages.isEmpty() ? Poll.NEVER : claimAll();
        if (timer.maxRate() > 0) {
            wake = Math.max(wake, (long) Math.ceil(table.paced));
        }
        return new Poll.Reply(now, wake == Poll.NEVER ? wake : Math.max(0, wake - now), claims, lost, buried);
    }

    private void settle(Settlement settlement) {
        Lease lease = settlement.lease();
        if (lease.token().equals(table.turn)) {
            table.turn = null;
        }
        Entry entry = table.take(lease.sessionId(), now);
        if (!entry.isHeldUnder(lease)) {
            lost.add(lease);
        } else if (settlement instanceof Settlement.Finish finish) {
            entry = entry.remains(timer, finish.fired(), now);
        } else if (settlement instanceof Settlement.Advance advance) {
            entry.stage = advance.stage();
            entry.timeout = OptionalLong.empty();
            newDeadline(entry, advance.delay(), OptionalLong.empty());
        } else if (settlement instanceof Settlement.Defer defer) {
            newDeadline(entry, defer.delay(), defer.withinLifetime() ? entry.limit : OptionalLong.empty());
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
        table.put(entry, now);
    }

    private void newDeadline(Entry entry, long delay, OptionalLong limit) {
        entry.endDelivery(State.PENDING);
        entry.due = Math.min(entry.paused.orElse(now) + delay, limit.orElse(Long.MAX_VALUE));
        entry.attempt = 0;
        entry.failures = 0;
        entry.ticket = table.ticket(timer);
    }

    /** Claims until something is in the way, and returns when it no longer will be. */
    private long claimAll() {
        table.paced = Math.max(table.paced, (double) (now - RATE_SLACK));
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
            if (time > now || !hasRoomFor(next) || (isMetered(next) && table.paced > now)) {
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
            takeBack(entry);
        }
        if (entry.state == State.DEAD || entry.paused.isPresent()) {
            return;
        }
        entry.parked = !stages.contains(Objects.requireNonNullElse(entry.stage, ""));
        if (!entry.parked) {
            lease(entry);
        }
    }

    /** A lease that ran out is the handler's failure only if the handler is known to have begun. */
    private void takeBack(Entry entry) {
        if (entry.begun && ++entry.failures >= timer.retry().maxAttempts()) {
            entry.bury("Its instance died or froze while the handler ran, in attempt " + entry.attempt + ".", now);
            buried.add(new Poll.Burial(entry.sessionId, timer.stageOrFirst(entry.stage), entry.error));
        } else {
            entry.retryAfter(0, now);
        }
    }

    private void lease(Entry entry) {
        if (isMetered(entry)) {
            table.paced += 1e6 / timer.maxRate();
        }
        boolean fresh = entry.state == State.PENDING;
        String stage = timer.stageOrFirst(entry.stage);
        entry.state = State.FIRING;
        entry.stage = timer.staged() ? stage : null;
        entry.token = poll.token();
        entry.more = timer.stageAfter(stage) != null;
        entry.at = now + Micros.of(poll.lease());
        entry.attempt++;
        claimedBytes += entry.size();
        if (timer.ordered()) {
            table.turn = poll.token();
            table.turnEnds = entry.at;
        }
        claims.add(new Claim(
                new Lease(entry.sessionId, poll.token()),
                stage,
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
