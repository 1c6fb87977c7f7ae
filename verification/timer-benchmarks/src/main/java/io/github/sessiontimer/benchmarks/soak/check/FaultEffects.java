package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import java.util.List;
import java.util.Optional;

/** What the faults of a run account for: repeats, lost leases, uncounted attempts and lateness. */
final class FaultEffects {

    /** An instance holds a timeout from its claim to its acknowledgement. The history shows neither, so allow this much. */
    private static final long UNSEEN_HOLD = 1_000_000;

    /** From a handler's last line until the library sees that it has returned. */
    private static final long UNSEEN_RETURN = 50_000;

    private final List<Fault> faults;
    private final long lease;
    private final long shutdownTimeout;
    private final long tolerance;

    FaultEffects(List<Fault> faults, CheckSettings settings) {
        this.faults = faults;
        this.lease = CheckSettings.micros(settings.lease());
        this.shutdownTimeout = CheckSettings.micros(settings.shutdownTimeout());
        this.tolerance = CheckSettings.micros(settings.tolerance());
    }

    /** The latest time at which a handler may begin for a timeout that has been ready since this time. */
    long latestBeginning(long readySince) {
        long heldUntil = readySince;
        for (Fault fault : faults) {
            // Only a fault that finds the timeout still waiting adds to the wait, or one bound would run into the next.
            if (fault.beganAt() > Math.max(readySince + UNSEEN_HOLD, heldUntil)) {
                break;
            }
            heldUntil = Math.max(heldUntil, fault.holdsBackUntil(lease));
        }
        return heldUntil + tolerance;
    }

    boolean isLate(long readySince, long beganAt) {
        return beganAt > readySince + tolerance && beganAt > latestBeginning(readySince);
    }

    /** Whether a fault can have stranded a claim of this timeout before this run began. */
    boolean explainUnseenAttempt(HandlerRun run) {
        return faults.stream()
                .anyMatch(fault -> fault.kind().canStrandAClaim()
                        && fault.beganAt() < run.beganAt()
                        && fault.endedAt() + UNSEEN_HOLD >= run.dueAt());
    }

    /** Whether the run was still going when a shutdown stopped waiting. It is then repeated even if it returns. */
    boolean cutShortByShutdown(HandlerRun run) {
        return faults.stream()
                .anyMatch(fault -> shutsDownTheInstanceOf(run, fault)
                        && run.endedAt() + UNSEEN_RETURN >= fault.beganAt() + shutdownTimeout);
    }

    /** Whether the delivery can have gone back to Redis while this run went on. */
    boolean canHaveTakenAway(HandlerRun run) {
        return !striking(run).isEmpty() || cutShortByShutdown(run);
    }

    boolean explainRepeat(HandlerRun first, HandlerRun repeat) {
        return striking(first).stream().anyMatch(fault -> fault.beganAt() < repeat.beganAt());
    }

    /**
     * The fault that can have cost this run its lease by the given time. A lease is renewed with over half its time
     * left, so the faults that struck the run must together have lasted that long.
     */
    Optional<Fault> causeOfLeaseLostBy(long time, HandlerRun run) {
        List<Fault> striking = striking(run).stream()
                .filter(fault -> fault.beganAt() < run.endedAt())
                .toList();
        long from = striking.stream().mapToLong(Fault::beganAt).min().orElse(time);
        long to = striking.stream().mapToLong(Fault::endedAt).max().orElse(time);
        if (Math.min(time, to) - from <= lease / 2) {
            return Optional.empty();
        }
        // Only a freeze can come between the library's last look at a timeout and the handler's first line.
        return striking.stream()
                .filter(fault -> fault.kind() == Fault.Kind.FREEZE || run.beganAt() < time)
                .findFirst();
    }

    /** The instances that a move starts deliver before it has ended. */
    private boolean shutsDownTheInstanceOf(HandlerRun run, Fault fault) {
        return fault.kind() == Fault.Kind.MOVE
                ? run.beganAt() < fault.beganAt() + shutdownTimeout
                : fault.kind() == Fault.Kind.SHUTDOWN && fault.target().equals(run.instance());
    }

    /** The faults that can cost a lease, and struck Redis or the run's own instance while that held the timeout. */
    private List<Fault> striking(HandlerRun run) {
        return faults.stream()
                .filter(fault -> fault.kind().canCostALease()
                        && fault.reaches(run.instance())
                        && fault.beganAt() - UNSEEN_HOLD <= run.endedAt()
                        && fault.endedAt() + UNSEEN_HOLD >= run.beganAt())
                .toList();
    }
}
