package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.instance.Instance;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisTopology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Injects one fault at a time, and lets the instances recover from each, so that its effects can be told apart. */
final class Nemesis {

    private static final long LEASE_MILLIS = Instance.LEASE.toMillis();
    private static final Duration CALM = Duration.ofMillis(400);
    private static final Duration LONGEST_RECOVERY = Duration.ofSeconds(15);

    private final Fleet fleet;
    private final RedisFaults redis;
    private final List<Kind> kinds;
    private final Random random;
    private final List<Kind> deck = new ArrayList<>();

    Nemesis(Fleet fleet, RedisTopology redis, List<Kind> kinds, long seed) {
        this.fleet = fleet;
        this.kinds = kinds;
        this.random = new Random(seed);
        this.redis = new RedisFaults(redis, random);
    }

    /** Deals from a shuffled deck, so that every kind comes up equally often. */
    Fault strike() throws InterruptedException {
        if (deck.isEmpty()) {
            deck.addAll(kinds);
            Collections.shuffle(deck, random);
        }
        Kind kind = deck.remove(0);
        Fault fault = switch (kind) {
            case KILL, FREEZE, SHUTDOWN -> strike(kind, fleet.victim(random.nextInt(fleet.size())));
            case RESET, SILENCE, PARTITION -> strike(kind, fleet.victim(Fleet.PROXIED));
            case SCRIPT_FLUSH, RESTART, FAILOVER, LAGGING_FAILOVER, MIGRATION -> redis.strike(kind);
        };
        awaitRecovery(fault);
        return fault;
    }

    private Fault strike(Kind kind, InstanceProcess victim) throws InterruptedException {
        long beganAt = Journal.now();
        switch (kind) {
            case KILL -> {
                victim.process.kill();
                fleet.replace(victim);
            }
            case FREEZE -> {
                victim.process.freeze();
                sleepPastTheLease();
                victim.process.thaw();
            }
            case SHUTDOWN -> {
                victim.process.terminate();
                fleet.replace(victim);
                victim.process.awaitExit();
            }
            case RESET -> fleet.proxies().forEach(FaultProxy::resetConnections);
            case SILENCE -> {
                fleet.proxies().forEach(FaultProxy::silenceConnections);
                // It lasts until the instance gives up on them: a call is sent, and times out.
                Thread.sleep(Instance.COMMAND_TIMEOUT.toMillis() * 3 / 2);
            }
            case PARTITION -> {
                fleet.proxies().forEach(FaultProxy::goSilent);
                sleepPastTheLease();
                fleet.proxies().forEach(FaultProxy::heal);
            }
            default -> throw new IllegalArgumentException(kind + " is no fault of an instance");
        }
        return new Fault(kind, victim.name, beganAt, Journal.now());
    }

    private void sleepPastTheLease() throws InterruptedException {
        Thread.sleep(LEASE_MILLIS + 100 + random.nextLong(500));
    }

    private void awaitRecovery(Fault fault) throws InterruptedException {
        // What a fault has stranded shows only when its lease runs out.
        long strandedUntil = fault.kind() == Kind.SCRIPT_FLUSH ? 0 : fault.beganAt() + LEASE_MILLIS * 1000;
        Thread.sleep(Math.max(0, (strandedUntil - Journal.now()) / 1000) + CALM.toMillis());
        awaitCalm();
    }

    /** Gives up in the end, as a machine that is too slow for the load never gets there. The figures then show it. */
    void awaitCalm() {
        long giveUpAt = System.nanoTime() + LONGEST_RECOVERY.toNanos();
        Fleet.await("the instances recover", () -> fleet.hasBeenCalmFor(CALM) || System.nanoTime() - giveUpAt > 0);
    }
}
