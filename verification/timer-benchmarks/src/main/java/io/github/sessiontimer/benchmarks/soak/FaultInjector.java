package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.instance.Timing;
import io.github.sessiontimer.testing.RedisTopology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Injects faults in rounds, and lets the instances recover after each round, so that its effects can be told apart. A
 * round is one fault, or a fault of an instance together with one of Redis.
 */
final class FaultInjector {

    private static final Duration CALM = Duration.ofMillis(400);
    private static final Duration LONGEST_RECOVERY = Duration.ofSeconds(5);

    /** Two faults of one round begin up to this far apart, in either order. */
    private static final long LONGEST_OFFSET_MILLIS = 200;

    private final Fleet fleet;
    private final InstanceFaults instances;
    private final RedisFaults redis;
    private final List<Kind> kinds;
    private final Timing timing;
    private final Random random;
    private final List<Kind> deck = new ArrayList<>();
    private boolean dealtOneOfEach;
    private int round;

    FaultInjector(Fleet fleet, RedisTopology redis, SoakSetup setup, long seed) {
        this.fleet = fleet;
        this.kinds = setup.faults().stream().filter(kind -> kind != Kind.MOVE).toList();
        this.timing = setup.phase().timing;
        this.random = new Random(seed);
        this.instances = new InstanceFaults(fleet, timing, new Random(random.nextLong()));
        this.redis = new RedisFaults(redis, timing, new Random(random.nextLong()));
    }

    /** A move takes long, so it is not in the deck. */
    List<Fault> injectMove() {
        fleet.awaitAllReady();
        long beganAt = Journal.now();
        fleet.moveShards();
        return List.of(new Fault(++round, Kind.MOVE, Fault.REDIS, beganAt, Journal.now()));
    }

    /** Deals from a shuffled deck, so that every kind comes up. */
    List<Fault> injectNextRound(boolean twoAllowed) throws InterruptedException {
        if (kinds.isEmpty()) {
            return injectMove();
        }
        while (deck.isEmpty()) {
            refillDeck();
        }
        round++;
        Kind kind = deck.remove(0);
        Optional<Kind> second = twoAllowed && random.nextInt(3) > 0
                ? deck.stream()
                        .filter(other -> other.strikesRedis() != kind.strikesRedis())
                        .findFirst()
                : Optional.empty();
        if (second.isPresent()) {
            deck.remove(second.get());
            return kind.strikesRedis() ? injectTogether(second.get(), kind) : injectTogether(kind, second.get());
        }
        return List.of(
                kind.strikesRedis()
                        ? redis.inject(round, kind)
                        : instances.inject(round, kind, instances.victimOf(kind)));
    }

    /** Every other deck has one of each kind. Those between them favor the kinds that take little time. */
    private void refillDeck() {
        List<Kind> more = new ArrayList<>();
        for (Kind kind : kinds) {
            int extra = switch (kind) {
                case FAILOVER, LAGGING_FAILOVER -> 0;
                case SCRIPT_FLUSH, MIGRATION -> 3;
                default -> 1;
            };
            more.addAll(Collections.nCopies(extra, kind));
        }
        deck.addAll(dealtOneOfEach ? more : kinds);
        dealtOneOfEach = !dealtOneOfEach;
        Collections.shuffle(deck, random);
    }

    private List<Fault> injectTogether(Kind ofInstance, Kind ofRedis) throws InterruptedException {
        InstanceProcess victim = instances.victimOf(ofInstance);
        long delay = random.nextLong(2 * LONGEST_OFFSET_MILLIS);
        FutureTask<Fault> instanceFault = new FutureTask<>(() -> {
            Thread.sleep(delay);
            return instances.inject(round, ofInstance, victim);
        });
        new Thread(instanceFault, "instance-fault").start();
        Thread.sleep(LONGEST_OFFSET_MILLIS);
        Fault redisFault = redis.inject(round, ofRedis);
        try {
            return List.of(instanceFault.get(), redisFault);
        } catch (ExecutionException e) {
            throw new IllegalStateException("Could not inject " + ofInstance + " into " + victim.name, e);
        }
    }

    /** What a fault has stranded shows only once its lease has run out, so this waits that long before it looks. */
    void awaitRecovery(List<Fault> faults) throws InterruptedException {
        for (Fault fault : faults) {
            long heldUntil = fault.holdsBackUntil(timing.lease().toNanos() / 1000);
            Thread.sleep(Math.max(0, (heldUntil - Journal.now()) / 1000));
        }
        Thread.sleep(CALM.toMillis());
        awaitCalm();
    }

    /** Gives up in the end, as a machine that is too slow for the load never gets there. The figures then show it. */
    void awaitCalm() {
        long giveUpAt = System.nanoTime() + LONGEST_RECOVERY.toNanos();
        Fleet.await("the instances recover", () -> fleet.hasBeenCalmFor(CALM) || System.nanoTime() - giveUpAt > 0);
    }
}
