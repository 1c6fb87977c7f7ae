package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.history.Suspension;
import io.github.sessiontimer.benchmarks.soak.instance.SoakApplication;
import io.github.sessiontimer.testing.RedisTopology;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionTimeoutException;

/** Takes the instances through one run: the warm-up, the rounds of faults, and the delivery of the last timers. */
final class FaultSchedule {

    private static final Duration WARM_UP = Duration.ofSeconds(8);
    private static final long TIMERS_PER_REPORT = 50_000;
    /** The noisy group is suspended for this many rounds, and then delivered for twice as many. */
    private static final int SUSPENDED_ROUNDS = 3;

    private final SoakSetup setup;
    private final RunSize size;
    private final Fleet fleet;
    private final Journal journal;
    private final FaultInjector injector;
    private int injected;
    private long lastFaultEndedAt;
    private long suspendedAt;

    FaultSchedule(SoakSetup setup, RunSize size, RedisTopology redis, Fleet fleet, Journal journal) {
        this.setup = setup;
        this.size = size;
        this.fleet = fleet;
        this.journal = journal;
        this.injector = new FaultInjector(
                fleet, redis, setup, size.seed() * 31 + setup.label().hashCode());
    }

    void run() throws InterruptedException {
        fleet.start();
        suspend(true);
        // The first fault should find as many timers waiting, and as many handlers running, as any other.
        Thread.sleep(WARM_UP.toMillis());
        injector.awaitCalm();
        boolean moveIsToCome = setup.faults().contains(Fault.Kind.MOVE);
        for (int round = 0; injected < size.faults() && !setup.faults().isEmpty(); round++) {
            boolean moves = moveIsToCome && injected >= size.faults() / 4;
            moveIsToCome &= !moves;
            // A move has to carry a suspension too.
            suspend(moves || round % (3 * SUSPENDED_ROUNDS) < SUSPENDED_ROUNDS);
            finishRound(moves ? injector.injectMove() : injector.injectNextRound(size.faults() - injected > 1));
        }
        suspend(false);
        awaitRemainingTimers();
        try {
            // A timeout that the last fault has stranded is late, but should not be taken for lost.
            fleet.drain(lastFaultEndedAt + setup.phase().timing.lease().toNanos() / 1000);
        } catch (ConditionTimeoutException e) {
            System.err.println("Delivery has not come to an end. The timers that are still waiting count as lost.");
        }
    }

    private void suspend(boolean on) {
        if (on && suspendedAt == 0) {
            fleet.ask(SoakApplication.SUSPEND);
            suspendedAt = Journal.now();
        } else if (!on && suspendedAt != 0) {
            journal.suspension(new Suspension(suspendedAt, Journal.now()));
            suspendedAt = 0;
            fleet.ask(SoakApplication.RESUME);
        }
    }

    private void awaitRemainingTimers() {
        while (fleet.timers() < size.timers()) {
            fleet.awaitTimers(Math.min(size.timers(), fleet.timers() + TIMERS_PER_REPORT));
            System.err.printf("%s: %,d of %,d timers%n", setup.label(), fleet.timers(), size.timers());
        }
    }

    private void finishRound(List<Fault> faults) throws InterruptedException {
        faults.forEach(journal::fault);
        lastFaultEndedAt = Journal.now();
        injector.awaitRecovery(faults);
        for (Fault fault : faults) {
            System.err.printf(
                    "%s, round %d, fault %d: %s (%s), %.1f s; %,d timers so far%n",
                    setup.label(),
                    fault.round(),
                    ++injected,
                    fault.kind().label(),
                    fault.target(),
                    (Journal.now() - fault.beganAt()) / 1e6,
                    fleet.timers());
        }
    }
}
