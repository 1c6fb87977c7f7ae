package io.github.sessiontimer.simulation.check;

import static io.github.sessiontimer.simulation.check.Times.MILLI;
import static io.github.sessiontimer.simulation.check.Times.SECOND;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The order, the rate and the punctuality of one timer's claims on one shard. Each claim is held against those that were
 * made while it waited. Times are by the shard's clock.
 */
public final class ClaimChecks {

    /** While nothing fails and a worker is free, no timeout waits longer than this for the next claim. */
    private static final long ON_TIME = 100 * MILLI;

    /** More groups than the workload has. */
    private static final int GROUPS = 8;

    private record Made(Attempt attempt, long at) {}

    private record Turn(long at, Set<String> served, Predicate<String> couldServe) {}

    private final TimerRules timer;
    private final Weather weather;
    private final long pollInterval;

    /** Whether every instance that listens to the timer hears all its stages. */
    private final boolean heardAlike;

    /** What was before this time is not known, or was by another clock. */
    private final long since;

    /** The last first delivery of each group, or of the whole timer if that is ordered. */
    private final Map<String, Made> lastOfGroup = new HashMap<>();

    private final Map<String, Long> lastClaimOfGroup = new HashMap<>();

    /** The latest polls that have claimed anything, the newest first. */
    private final Deque<Turn> turns = new ArrayDeque<>();

    private long lastClaimAt;

    /** The deliveries that have been ahead of the rate, as of {@link #lastClaimAt}. */
    private double burst;

    /** Until when an ordered timer may have been held up. */
    private long heldUpUntil;

    public ClaimChecks(TimerRules timer, Weather weather, long pollInterval, boolean heardAlike, long since) {
        this.timer = timer;
        this.weather = weather;
        this.pollInterval = pollInterval;
        this.heardAlike = heardAlike;
        this.since = since;
        this.lastClaimAt = since;
    }

    /** Comes before a poll's claims. The predicate accepts the groups of which its instance holds nothing. */
    public void polled(Predicate<String> couldServe, long now) {
        turns.addFirst(new Turn(now, new HashSet<>(), couldServe));
        if (turns.size() > 2 * GROUPS) {
            turns.removeLast();
        }
    }

    public void refunded(long claims) {
        burst -= claims;
    }

    public void claimed(Attempt attempt, long now) {
        long waitsSince = Math.max(attempt.claimableAt, since);
        if (attempt.suspect) {
            // Suspects wait outside their groups' queues, and are claimed in the turn of the timers without a group.
            lastClaimOfGroup.put(null, now);
        } else {
            String group = attempt.event.group();
            boolean takesTurns = heardAlike && !timer.ordered();
            Long lastOfItsGroup = lastClaimOfGroup.put(group, now);
            long unservedSince =
                    Math.max(waitsSince, !takesTurns ? lastClaimAt : lastOfItsGroup == null ? since : lastOfItsGroup);
            checkPunctuality(
                    attempt.host.busyAt(timer, group, attempt.claimedAt), attempt.claimedAt, unservedSince, now);
            if (takesTurns && unservedSince < now) {
                checkTurns(group, unservedSince);
            }
            turns.getFirst().served.add(group);
            checkOrder(attempt, waitsSince, now);
        }
        if (timer.maxRate() > 0) {
            burst = Math.max(0, burst - (double) (now - lastClaimAt) * timer.maxRate() / SECOND);
            burst += attempt.lapses ? 0 : 1;
            Violation.unless(burst <= timer.maxRate() / 50.0 + 1.001, "Deliveries exceed max-rate.");
        }
        lastClaimAt = now;
    }

    /** An instance has taken back a lease that had run out. */
    public void recovered(Attempt lost, Host host, long simulatedNow, long now) {
        checkPunctuality(host.tightAt(timer, simulatedNow), simulatedNow, Math.max(lost.leaseEnd, lastClaimAt), now);
    }

    /** An ordered timer waits for its handler, and then for the retry. */
    public void settled(Report report, long now) {
        boolean mayRetry = report.isFailure() || report.withoutCalendar();
        long wait = mayRetry ? 2 * Math.max(report.span(), timer.retry().maxBackoff()) : 0;
        heldUpUntil = Math.max(heldUpUntil, now + wait);
    }

    private void checkPunctuality(long busyAt, long simulatedNow, long waitsSince, long now) {
        long excusedAt = Math.max(weather.calmSince(), busyAt);
        long neglect = Math.min(now - waitsSince, simulatedNow - excusedAt);
        long allowed = ON_TIME + (timer.maxRate() > 0 ? GROUPS * SECOND / timer.maxRate() : 0);
        if (lastClaimAt > waitsSince) {
            // It has waited for its turn. With one worker, each of the other groups and timers has a round trip first.
            allowed += ON_TIME;
        }
        if (timer.ordered()) {
            neglect = Math.min(neglect, now - heldUpUntil);
            allowed += pollInterval + weather.lease();
        }
        if (neglect > allowed) {
            throw new Violation("A timeout has waited " + Times.seconds(neglect)
                    + " s for its claim, while nothing failed and the instance had workers free.");
        }
    }

    /** Fair: while a group waits, no other has more than one turn, beside one that it may have had first. */
    private void checkTurns(String group, long unservedSince) {
        Map<String, Integer> turnsOfOthers = new HashMap<>(4);
        for (Turn turn : turns) {
            if (turn.at <= unservedSince) {
                return;
            }
            for (String other : turn.couldServe.test(group) ? turn.served : Set.<String>of()) {
                if (turnsOfOthers.merge(other, 1, Integer::sum) > 2) {
                    throw new Violation(
                            "The group " + other + " has had three turns while the group " + group + " waited.");
                }
            }
        }
    }

    private void checkOrder(Attempt attempt, long waitsSince, long now) {
        String line = timer.ordered() ? null : attempt.event.group();
        Made last = attempt.isRetry ? lastOfGroup.get(line) : lastOfGroup.put(line, new Made(attempt, now));
        if (!heardAlike || last == null || last.at <= waitsSince || last.at == now) {
            return;
        }
        Attempt other = last.attempt;
        boolean overtaken = attempt.isRetry
                ? timer.ordered()
                : other.event.dueAt() > attempt.event.dueAt()
                        || (timer.ordered()
                                && other.event.dueAt() == attempt.event.dueAt()
                                && attempt.startOrder > 0
                                && other.startOrder > attempt.startOrder);
        if (overtaken) {
            throw new Violation("The session " + other.session + " was claimed first, at " + Times.show(last.at)
                    + ", with " + other.event + ".");
        }
    }
}
