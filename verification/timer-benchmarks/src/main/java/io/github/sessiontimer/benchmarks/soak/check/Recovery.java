package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.Call;
import io.github.sessiontimer.benchmarks.soak.history.Delivery;
import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.History;
import io.github.sessiontimer.benchmarks.soak.history.Session;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * How long a fault was felt, from its beginning, or from its end if it {@linkplain Fault.Kind#isHeld is held}. All that
 * goes wrong before the next fault is put down to it.
 *
 * @param calls until the answer to the last call that failed or was slow
 * @param delivery until the beginning of the last delivery that was late
 */
public record Recovery(Fault.Kind kind, Duration calls, Duration delivery) {

    /** In microseconds: a call that takes longer is slow, and a delivery that begins this far past its deadline is late. */
    public static final long TOLERANCE = 500_000;

    public static List<Recovery> of(History history) {
        NavigableMap<Long, Aftermath> aftermaths = new TreeMap<>();
        history.faults().forEach(fault -> aftermaths.put(fault.beganAt(), new Aftermath(fault)));
        for (Session session : history.sessions()) {
            for (Call call : session.calls()) {
                Map.Entry<Long, Aftermath> last = aftermaths.floorEntry(call.answeredAt());
                if (last != null && call.answeredAt() != History.NEVER && isTroubled(call)) {
                    last.getValue().calls = Math.max(last.getValue().calls, call.answeredAt());
                }
            }
            for (Delivery delivery : session.deliveries()) {
                Map.Entry<Long, Aftermath> last = aftermaths.floorEntry(delivery.beganAt());
                if (last != null && delivery.beganAt() - delivery.dueAt() > TOLERANCE) {
                    last.getValue().delivery = Math.max(last.getValue().delivery, delivery.beganAt());
                }
            }
        }
        return aftermaths.values().stream().map(Aftermath::recovery).toList();
    }

    private static boolean isTroubled(Call call) {
        return call.failed() || call.answeredAt() - call.madeAt() > TOLERANCE;
    }

    private static final class Aftermath {

        private final Fault fault;
        private long calls;
        private long delivery;

        Aftermath(Fault fault) {
            this.fault = fault;
        }

        Recovery recovery() {
            return new Recovery(fault.kind(), until(calls), until(delivery));
        }

        private Duration until(long time) {
            long origin = fault.kind().isHeld() ? fault.endedAt() : fault.beganAt();
            return Duration.of(Math.max(0, time - origin), ChronoUnit.MICROS);
        }
    }
}
