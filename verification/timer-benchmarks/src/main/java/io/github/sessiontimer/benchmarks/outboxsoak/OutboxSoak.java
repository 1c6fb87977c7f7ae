package io.github.sessiontimer.benchmarks.outboxsoak;

import io.github.sessiontimer.benchmarks.RedisContents;
import io.github.sessiontimer.benchmarks.ScriptOptions;
import io.github.sessiontimer.benchmarks.subject.WallClock;
import io.github.sessiontimer.testing.DatabaseServer;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The program behind {@code scripts/soak --outbox}. */
@Command(
        name = "scripts/soak",
        sortOptions = false,
        description = "Places and pays orders on PostgreSQL under faults, and checks the outbox's promises.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"1:a promise was broken", "2:bad arguments"})
public final class OutboxSoak implements Callable<Integer> {

    private static final Duration SETTLE_LIMIT = Duration.ofSeconds(90);

    /** What a key may hold for the library's own upkeep. A run has thousands of orders. */
    private static final int UPKEEP_NAMES = 20;

    @SuppressWarnings("unused") // The script acts on it.
    @Option(names = "--outbox", description = "Runs this soak, and not the general one.")
    private boolean outbox;

    @Option(names = "--faults", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int faultCount = 110;

    @Option(names = "--seed", paramLabel = "N", description = "Repeats the faults of an earlier run.")
    private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

    @SuppressWarnings("unused") // Picocli reads it.
    @Mixin
    private final ScriptOptions scriptOptions = new ScriptOptions();

    public static void main(String[] args) {
        System.exit(new CommandLine(new OutboxSoak()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        long began = System.nanoTime();
        Path root = Path.of(System.getProperty("project.root", "")).toAbsolutePath();
        Path log = Files.createDirectories(root.resolve("target/outbox-soak")).resolve(seed + ".log");
        System.out.println("Seed " + seed + ". The instances log to " + log);
        try (DatabaseServer postgres = DatabaseServer.postgres("track_commit_timestamp=on");
                RedisServer redis = RedisServer.start(RedisServer.DURABLE)) {
            Orders orders = new Orders(postgres.newDatabase());
            orders.createTable();
            try (Shops shops =
                    new Shops(root.resolve("verification/timer-benchmarks"), log, orders.url(), redis.port())) {
                Wait.until("the instances serve", shops::areAllServing);
                OutboxFaults faults = new OutboxFaults(seed, shops, redis, postgres, orders);
                IntStream.range(0, faultCount).forEach(n -> faults.dealNext());
                List<String> violations = new ArrayList<>(settle(shops, orders, redis));
                Map<String, Orders.Order> all = orders.all();
                violations.addAll(OrderCheck.violations(all, shops.handlerStarts, shops.freezes));

                System.out.printf(
                        "%d faults in %d s: %s%n",
                        faultCount, (System.nanoTime() - began) / 1_000_000_000, faults.dealt);
                System.out.printf(
                        "%d orders: %s. %d handlers began.%n",
                        all.size(),
                        all.values().stream()
                                .collect(Collectors.groupingBy(
                                        Orders.Order::state, TreeMap::new, Collectors.counting())),
                        shops.handlerStarts.size());
                violations.stream().limit(20).forEach(System.out::println);
                System.out.println(violations.size() + " violations");
                return violations.isEmpty() && !shops.handlerStarts.isEmpty() ? 0 : 1;
            }
        }
    }

    /** Ends the load, waits until all is done, and returns what is left over all the same. */
    private static List<String> settle(Shops shops, Orders orders, RedisServer redis) {
        Wait.until("the instances serve", shops::areAllServing);
        shops.serving().forEach(instance -> instance.send(ShopInstance.STOP_ORDERING));
        long limit = WallClock.now() + SETTLE_LIMIT.toNanos() / 1000;
        List<String> left;
        do {
            WallClock.sleepUntil(WallClock.now() + 1_000_000);
            Map<String, Long> counts = Map.of(
                    "open orders",
                    orders.count("orders WHERE state = 'open'"),
                    "rows",
                    orders.count("session_timer_outbox"),
                    "timers",
                    shops.timersLeft(),
                    "names in the keys of Redis that have more than " + UPKEEP_NAMES,
                    RedisContents.namesByKey(redis.admin()).values().stream()
                            .mapToLong(Collection::size)
                            .filter(names -> names > UPKEEP_NAMES)
                            .sum());
            left = counts.entrySet().stream()
                    .filter(count -> count.getValue() > 0)
                    .map(count -> "Left over: " + count.getValue() + " " + count.getKey())
                    .toList();
        } while (!left.isEmpty() && WallClock.now() < limit);
        return left;
    }
}
