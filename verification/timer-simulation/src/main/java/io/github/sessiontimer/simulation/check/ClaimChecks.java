package io.github.sessiontimer.simulation.check;

import static io.github.sessiontimer.simulation.check.Times.MILLI;
import static io.github.sessiontimer.simulation.check.Times.SECOND;

import java.util.HashMap;
import java.util.Map;

/**
 * The order, the rate and the punctuality of one timer's claims on one shard. Each claim is held against those that were
 * made while it waited. Times are by the shard's clock.
 */
public final class ClaimChecks {

    /** While nothing fails and a worker is free, no timeout waits longer than this for the next claim. */
    private static final long ON_TIME = 100 * MILLI;

    private record Made(Attempt attempt, long at) {}

    private final TimerRules timer;
    private final Weather weather;
    private final long pollInterval;

    /** Whether every instance that listens to the timer hears all its stages. */
    private final boolean heardAlike;

    /** What was before this time is not known, or was by another clock. */
    private final long since;

    /** The last first delivery of each group, or of the whole timer if that is ordered. */
    private final Map<String, Made> lastOfGroup = new HashMap<>();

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

    public void claimed(Attempt attempt, long now) {
        long waitsSince = Math.max(attempt.claimableAt, since);
        if (!attempt.suspect) {
            checkPunctuality(attempt.host, attempt.claimedAt, waitsSince, now);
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
        checkPunctuality(host, simulatedNow, Math.max(lost.leaseEnd, since), now);
    }

    /** An ordered timer waits for its handler, and then for the retry. */
    public void settled(Report report, long now) {
        boolean mayRetry = report.isFailure() || report.withoutCalendar();
        long wait = mayRetry ? 2 * Math.max(report.span(), timer.retry().maxBackoff()) : 0;
        heldUpUntil = Math.max(heldUpUntil, now + wait);
    }

    private void checkPunctuality(Host host, long simulatedNow, long waitsSince, long now) {
        long excusedAt = Math.max(weather.calmSince(), host.busyAt(timer, simulatedNow));
        long neglect = Math.min(now - Math.max(waitsSince, lastClaimAt), simulatedNow - excusedAt);
        long allowed = ON_TIME + (timer.maxRate() > 0 ? SECOND / timer.maxRate() : 0);
        if (timer.ordered()) {
            neglect = Math.min(neglect, now - heldUpUntil);
            allowed += pollInterval + weather.lease();
        }
        if (neglect > allowed) {
            throw new Violation("A timeout has waited " + Times.seconds(neglect)
                    + " s for its claim, while nothing failed and the instance had workers free.");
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
