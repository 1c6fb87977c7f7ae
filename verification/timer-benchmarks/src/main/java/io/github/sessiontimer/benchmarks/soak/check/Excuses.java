package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.Delivery;
import io.github.sessiontimer.benchmarks.soak.history.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the fault that cost a delivery its lease. It must have struck that very instance while it held the delivery. */
final class Excuses {

    /** An instance holds a delivery from its claim to its acknowledgement, which the history does not show. */
    private static final long UNSEEN_HOLD = 1_000_000;

    private final List<Fault> faults;
    private final long lease;

    Excuses(List<Fault> faults, Duration lease) {
        this.faults =
                faults.stream().filter(fault -> fault.kind().canCostALease()).toList();
        this.lease = lease.toNanos() / 1000;
    }

    Optional<Fault> forRepeat(Delivery first, Delivery repeat) {
        return striking(first)
                .filter(fault -> fault.beganAt() < repeat.beganAt())
                .findFirst();
    }

    /** Leases are renewed with over half their time left, so none runs out sooner than that after a fault begins. */
    Optional<Fault> forLeaseLostBy(long time, Delivery delivery) {
        return striking(delivery)
                .filter(fault -> Math.min(time, fault.endedAt()) - fault.beganAt() > lease / 2)
                .filter(fault -> fault.beganAt() < delivery.endedAt())
                // Only a freeze can come between the library's last look at a delivery and the handler's first line.
                .filter(fault -> fault.kind() == Fault.Kind.FREEZE || delivery.beganAt() < time)
                .findFirst();
    }

    private Stream<Fault> striking(Delivery delivery) {
        return faults.stream()
                .filter(fault -> fault.reaches(delivery.instance())
                        && fault.beganAt() - UNSEEN_HOLD <= delivery.endedAt()
                        && fault.endedAt() + UNSEEN_HOLD >= delivery.beganAt());
    }
}
