package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import java.util.Set;

/**
 * The known faults of the release. Each accounts for a timeout that is lost or late only in its own circumstances, and
 * only if an instance of the release had a part in them.
 *
 * @param instances the names of the instances that ran the release
 * @param calledByRelease whether one of them made the session's calls
 */
record ReleaseFaults(Set<String> instances, boolean calledByRelease) {

    static boolean areBlamedIn(Findings findings) {
        return findings.all().contains(Finding.RELEASE_LOST_LATER_START)
                || findings.all().contains(Finding.RELEASE_CHARGED_SHUTDOWN);
    }

    /** Returns the known fault that accounts for this loss or lateness, or else the violation itself. */
    Finding explain(Finding violation, Countdown countdown, int lastStage) {
        if (lostLaterStart(countdown, lastStage)) {
            return Finding.RELEASE_LOST_LATER_START;
        }
        return chargedShutdown(countdown) ? Finding.RELEASE_CHARGED_SHUTDOWN : violation;
    }

    /** The release forgets the later start when it ends a timer, and its late stop does not look for one. */
    private boolean lostLaterStart(Countdown countdown, int lastStage) {
        Countdown fired = countdown.predecessor;
        return fired != null
                && countdown.runs.isEmpty()
                && fired.hadHandlerReturnBy(countdown.setGoingBy.answeredAt(), lastStage)
                && (calledByRelease
                        || fired.runs.stream().anyMatch(run -> run.stage() == lastStage && ranOnRelease(run)));
    }

    /** The release takes an interrupt at shutdown for a failure, so the timeout waits for its backoff. */
    private boolean chargedShutdown(Countdown countdown) {
        return countdown.runs.stream().anyMatch(run -> run.exit() == HandlerRun.Exit.INTERRUPTED && ranOnRelease(run));
    }

    private boolean ranOnRelease(HandlerRun run) {
        return instances.contains(run.instance());
    }
}
