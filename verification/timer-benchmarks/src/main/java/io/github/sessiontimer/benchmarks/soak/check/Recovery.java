package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.Session;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * How long a round of faults was felt: from the beginning of its last fault, or from the end of one that
 * {@linkplain Fault.Kind#isHeld is held}. What goes wrong before the next round is put down to it, unless
 * all has been well for {@link #QUIET} by then.
 *
 * @param kinds one fault, or two that were injected at once
 * @param calls until the answer to the last call that failed or was slow
 * @param delivery until the beginning of the last delivery that was delayed
 */
public record Recovery(List<Fault.Kind> kinds, Duration calls, Duration delivery) {

    /** In microseconds: a call that takes longer is slow, and a delivery that waits longer is delayed. */
    public static final long NOTICEABLE = 500_000;

    /** In microseconds. Trouble that begins after so long without any comes from the load, and not from the fault. */
    private static final long QUIET = 3_000_000;

    public static List<Recovery> of(SoakHistory history) {
        NavigableMap<Long, Aftermath> aftermaths = new TreeMap<>();
        history.faults().stream()
                .collect(Collectors.groupingBy(Fault::round))
                .values()
                .forEach(round -> aftermaths.put(round.get(0).beganAt(), new Aftermath(round)));
        for (Session session : history.sessions()) {
            for (TimerCall call : session.calls()) {
                Map.Entry<Long, Aftermath> last = aftermaths.floorEntry(call.answeredAt());
                if (last != null && call.answeredAt() != SoakHistory.NEVER && isTroubled(call)) {
                    last.getValue().troubles.add(new Trouble(call.madeAt(), call.answeredAt(), true));
                }
            }
            for (HandlerRun run : session.runs()) {
                Map.Entry<Long, Aftermath> last = aftermaths.floorEntry(run.beganAt());
                if (last != null && isDelayed(run, session)) {
                    last.getValue().troubles.add(new Trouble(run.dueAt(), run.beganAt(), false));
                }
            }
        }
        return aftermaths.values().stream().map(Aftermath::recovery).toList();
    }

    /** A resume or a late stop can release a timeout whose deadline has long passed, so it waits from the last call. */
    private static boolean isDelayed(HandlerRun run, Session session) {
        return run.beganAt() - run.dueAt() > NOTICEABLE
                // The one waits for its group, and the other may be backdated.
                && !session.isNoisy()
                && !Sla.is(run.timer())
                && session.runs().stream().noneMatch(other -> waitedFor(other, run))
                && session.calls().stream()
                        .filter(call -> call.operation() == TimerCall.Operation.RESUME || call.isNumbered())
                        .noneMatch(call -> call.madeAt() < run.beganAt() && run.beganAt() - call.madeAt() < NOTICEABLE);
    }

    /** A timer that was started beside a delivery waits until that has ended. */
    private static boolean waitedFor(HandlerRun owed, HandlerRun run) {
        long gap = run.beganAt() - owed.endedAt();
        return owed.timer().equals(run.timer()) && owed.dueAt() < run.dueAt() && 0 <= gap && gap < NOTICEABLE;
    }

    private static boolean isTroubled(TimerCall call) {
        return call.failed() || call.answeredAt() - call.madeAt() > NOTICEABLE;
    }

    /** The wait of a call, or of a delivery. */
    private record Trouble(long from, long to, boolean isCall) {}

    private static final class Aftermath {

        private final List<Fault> round;
        private final List<Trouble> troubles = new ArrayList<>();

        Aftermath(List<Fault> round) {
            this.round = round;
        }

        Recovery recovery() {
            long faultsEnded = round.stream().mapToLong(Fault::endedAt).max().orElseThrow();
            long calls = 0;
            long delivery = 0;
            troubles.sort(Comparator.comparingLong(Trouble::from));
            for (Trouble trouble : troubles) {
                if (trouble.from() - Math.max(faultsEnded, Math.max(calls, delivery)) > QUIET) {
                    break;
                }
                if (trouble.isCall()) {
                    calls = Math.max(calls, trouble.to());
                } else {
                    delivery = Math.max(delivery, trouble.to());
                }
            }
            return new Recovery(round.stream().map(Fault::kind).toList(), until(calls), until(delivery));
        }

        private Duration until(long time) {
            long origin = round.stream()
                    .mapToLong(fault -> fault.kind().isHeld() ? fault.endedAt() : fault.beganAt())
                    .max()
                    .orElseThrow();
            return Duration.of(Math.max(0, time - origin), ChronoUnit.MICROS);
        }
    }
}
