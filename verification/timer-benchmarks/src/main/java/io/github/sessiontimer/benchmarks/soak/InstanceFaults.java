package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.instance.Timing;
import io.github.sessiontimer.testing.FaultProxy;
import java.util.Random;

/** The faults of one instance, and of its connections to Redis. */
final class InstanceFaults {

    /** The server gets less than an even share, as it takes far longer to start than an instance. */
    private static final int FAULTS_PER_SERVER_FAULT = 6;

    private final Fleet fleet;
    private final Timing timing;
    private final Random random;

    InstanceFaults(Fleet fleet, Timing timing, Random random) {
        this.fleet = fleet;
        this.timing = timing;
        this.random = random;
    }

    /** Chooses an instance that this fault can strike, and waits until it is ready. */
    InstanceProcess victimOf(Kind kind) {
        boolean needsProxy = kind == Kind.RESET || kind == Kind.SILENCE || kind == Kind.PARTITION;
        if (needsProxy) {
            return fleet.awaitReady(Fleet.PROXIED);
        }
        int place = random.nextInt(fleet.size());
        boolean strikesServer = random.nextInt(FAULTS_PER_SERVER_FAULT) == 0;
        return fleet.readyServer().filter(server -> strikesServer).orElseGet(() -> fleet.awaitReady(place));
    }

    Fault inject(int round, Kind kind, InstanceProcess victim) throws InterruptedException {
        long beganAt = Journal.now();
        switch (kind) {
            case KILL -> {
                victim.process.kill();
                fleet.replace(victim);
            }
            case FREEZE -> freeze(victim, millisPastTheLease());
            case INSTANCE_STALL -> freeze(victim, timing.stallMillis(random));
            case SHUTDOWN -> shutDown(victim);
            case RESET -> fleet.proxies().forEach(FaultProxy::resetConnections);
            case SILENCE -> {
                fleet.proxies().forEach(FaultProxy::silenceConnections);
                // It lasts until the instance gives up on them: a call is sent, and times out.
                Thread.sleep(timing.commandTimeout().toMillis() * 3 / 2);
            }
            case PARTITION -> {
                fleet.proxies().forEach(FaultProxy::goSilent);
                Thread.sleep(millisPastTheLease());
                fleet.proxies().forEach(FaultProxy::heal);
            }
            default -> throw new IllegalArgumentException(kind + " is no fault of an instance");
        }
        return new Fault(round, kind, victim.name, beganAt, Journal.now());
    }

    private static void freeze(InstanceProcess victim, long millis) throws InterruptedException {
        victim.process.freeze();
        Thread.sleep(millis);
        victim.process.thaw();
    }

    private void shutDown(InstanceProcess victim) {
        victim.process.terminate();
        fleet.replace(victim);
        victim.process.awaitExit();
    }

    private long millisPastTheLease() {
        return timing.lease().toMillis() + 100 + random.nextLong(500);
    }
}
