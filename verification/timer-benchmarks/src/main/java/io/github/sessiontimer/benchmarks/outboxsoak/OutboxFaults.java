package io.github.sessiontimer.benchmarks.outboxsoak;

import io.github.sessiontimer.benchmarks.subject.WallClock;
import io.github.sessiontimer.testing.DatabaseServer;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Wait;
import io.lettuce.core.KillArgs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Deals one fault at a time, from a shuffled deck, so that every kind comes up. */
final class OutboxFaults {

    enum Kind {
        KILL_INSTANCE(1),
        HALT_AFTER_COMMIT(1),
        FREEZE_INSTANCE(3),
        KILL_REDIS(2),
        FREEZE_REDIS(2),
        CUT_REDIS_CONNECTIONS(3),
        CRASH_DATABASE(1),
        CUT_DATABASE_CONNECTIONS(3);

        final int cards;

        Kind(int cards) {
            this.cards = cards;
        }
    }

    final Map<Kind, Integer> dealt = new TreeMap<>();

    private final Random random;
    private final Shops shops;
    private final RedisServer redis;
    private final DatabaseServer postgres;
    private final Orders orders;
    private final List<Kind> deck = new ArrayList<>();

    OutboxFaults(long seed, Shops shops, RedisServer redis, DatabaseServer postgres, Orders orders) {
        this.random = new Random(seed);
        this.shops = shops;
        this.redis = redis;
        this.postgres = postgres;
        this.orders = orders;
    }

    /** Returns when the fault is over, and the instances have had a moment to work. */
    void dealNext() {
        Wait.until("an instance serves", () -> !shops.serving().isEmpty());
        if (deck.isEmpty()) {
            Arrays.stream(Kind.values()).forEach(kind -> deck.addAll(Collections.nCopies(kind.cards, kind)));
            Collections.shuffle(deck, random);
        }
        List<JavaProcess> serving = shops.serving();
        Kind kind = deck.remove(deck.size() - 1);
        if (serving.size() < 2 && (kind == Kind.KILL_INSTANCE || kind == Kind.HALT_AFTER_COMMIT)) {
            kind = Kind.FREEZE_INSTANCE;
        }
        deal(kind, serving.get(random.nextInt(serving.size())));
        dealt.merge(kind, 1, Integer::sum);
        pause(500, 900);
    }

    private void deal(Kind kind, JavaProcess instance) {
        switch (kind) {
            case KILL_INSTANCE -> instance.kill();
            case HALT_AFTER_COMMIT -> {
                instance.send(ShopInstance.HALT_AFTER_COMMIT);
                instance.awaitExit();
            }
            case FREEZE_INSTANCE -> {
                long from = WallClock.now();
                instance.freeze();
                // Now and then for longer than a lease.
                pause(200, random.nextInt(5) == 0 ? 5000 : 1000);
                instance.thaw();
                shops.freezes.add(new Shops.Freeze(instance.pid(), from, WallClock.now()));
            }
            case KILL_REDIS -> {
                redis.kill();
                pause(100, 1500);
                redis.restart();
            }
            case FREEZE_REDIS -> {
                redis.freeze();
                pause(200, 2000);
                redis.thaw();
            }
            case CUT_REDIS_CONNECTIONS -> redis.admin().clientKill(KillArgs.Builder.typeNormal());
            case CRASH_DATABASE -> {
                postgres.crash();
                postgres.restart();
            }
            case CUT_DATABASE_CONNECTIONS -> orders.cutConnections();
        }
    }

    private void pause(int leastMillis, int mostMillis) {
        WallClock.sleepUntil(WallClock.now() + 1000L * random.nextInt(leastMillis, mostMillis));
    }
}
