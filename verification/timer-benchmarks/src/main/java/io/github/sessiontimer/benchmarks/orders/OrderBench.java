package io.github.sessiontimer.benchmarks.orders;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.benchmarks.Percentiles;
import io.github.sessiontimer.benchmarks.subject.WallClock;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.core.NestedExceptionUtils;

/**
 * The measured process of the outbox's scenarios. Its arguments are the JDBC URL and, for Session Timer, Redis's port. It
 * reads lines such as {@code commits 3000}, and answers each with a line of figures.
 */
public final class OrderBench {

    public static final String ANSWER = "figures:";

    private static final int THREADS = 16;
    private static final int CONNECTIONS = 24;
    private static final int STEADY_RATE = 500;
    private static final Duration STEADY_TIMEOUT = Duration.ofMillis(500);
    private static final Duration WAIT_LIMIT = Duration.ofMinutes(2);

    private final OrderDatabase database;
    private final OrderTimers timers;
    private final ExecutorService callers = Executors.newFixedThreadPool(THREADS);
    private final AtomicLong ids = new AtomicLong();
    private volatile Consumer<String> handler = orderId -> {};
    private int bestSettings;

    private OrderBench(String[] arguments) {
        database = OrderDatabase.open(arguments[0], CONNECTIONS);
        database.jdbc()
                .execute(
                        "CREATE TABLE orders (id text PRIMARY KEY, customer text, cents bigint, placed_at timestamptz)");
        Consumer<String> current = orderId -> handler.accept(orderId);
        timers = arguments.length > 1
                ? new OutboxOrders(database, Integer.parseInt(arguments[1]), current)
                : new DbSchedulerOrders(database, current);
    }

    public static void main(String[] arguments) {
        try {
            OrderBench bench = new OrderBench(arguments);
            BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String line = requests.readLine(); line != null; line = requests.readLine()) {
                String[] words = line.split(" ", 2);
                double[] figures = bench.run(words[0], Long.parseLong(words[1]));
                System.out.println(ANSWER
                        + Arrays.stream(figures).mapToObj(Double::toString).collect(Collectors.joining(" ")));
            }
        } catch (IOException | RuntimeException e) {
            System.out.println(NestedExceptionUtils.getMostSpecificCause(e));
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    private double[] run(String request, long size) {
        return switch (request) {
            case "commits" -> new double[] {commitsPerSecond(Duration.ofMillis(size))};
            case "lateness" -> lateness(size * STEADY_RATE / 1000);
            case "tune" -> new double[] {tune(size)};
            case "backlog" -> new double[] {drainedPerSecond(size, bestSettings)};
            case "relay" -> ((OutboxOrders) timers).relay(newId() + "-", size);
            default -> throw new IllegalArgumentException("Unknown request " + request);
        };
    }

    private String newId() {
        return "order-" + ids.incrementAndGet();
    }

    private void place(Consumer<String> startTimer) {
        String id = newId();
        database.transaction().executeWithoutResult(status -> {
            database.jdbc().update("INSERT INTO orders VALUES (?, 'a customer', 1999, now())", id);
            startTimer.accept(id);
        });
    }

    private double commitsPerSecond(Duration window) {
        long began = System.nanoTime();
        long before = ids.get();
        Runnable caller = () -> {
            while (System.nanoTime() - began < window.toNanos()) {
                place(id -> timers.start(id, Duration.ofHours(1)));
            }
        };
        IntStream.range(0, THREADS)
                .mapToObj(n -> CompletableFuture.runAsync(caller, callers))
                .toList()
                .forEach(CompletableFuture::join);
        return (ids.get() - before) * 1e9 / (System.nanoTime() - began);
    }

    /** Returns the median and p99 in milliseconds. A deadline is the time just before the call, plus the timeout. */
    private double[] lateness(long orders) {
        Map<String, Long> deadlines = new ConcurrentHashMap<>();
        Map<String, Long> handled = new ConcurrentHashMap<>();
        handler = id -> handled.putIfAbsent(id, WallClock.now());
        timers.deliver(0);
        long began = WallClock.now();
        for (long n = 0; n < orders; n++) {
            WallClock.sleepUntil(began + n * 1_000_000 / STEADY_RATE);
            callers.execute(() -> place(id -> {
                deadlines.put(id, WallClock.now() + STEADY_TIMEOUT.toNanos() / 1000);
                timers.start(id, STEADY_TIMEOUT);
            }));
        }
        await("every timeout has come", () -> handled.size() >= orders);
        timers.suspend();
        Percentiles millis = new Percentiles(deadlines.entrySet().stream()
                .mapToDouble(deadline ->
                        (Objects.requireNonNull(handled.get(deadline.getKey())) - deadline.getValue()) / 1e3)
                .toArray());
        return new double[] {millis.at(50), millis.at(99)};
    }

    /** Tries each of the system's settings on a backlog, and keeps the fastest. */
    private double tune(long backlog) {
        double best = 0;
        for (int settings = 0; settings < timers.settings(); settings++) {
            double rate = drainedPerSecond(backlog, settings);
            System.out.printf("Settings %d drain %.0f a second%n", settings, rate);
            if (rate > best) {
                best = rate;
                bestSettings = settings;
            }
        }
        return best;
    }

    /** Counts from the first handler to the last. */
    private double drainedPerSecond(long backlog, int settings) {
        AtomicLong handled = new AtomicLong();
        AtomicLong firstAt = new AtomicLong();
        AtomicLong lastAt = new AtomicLong();
        handler = id -> {
            long count = handled.incrementAndGet();
            if (count == 1 || count == backlog) {
                (count == 1 ? firstAt : lastAt).set(System.nanoTime());
            }
        };
        timers.suspend();
        timers.addDue(newId() + "-", backlog);
        timers.deliver(settings);
        await("the backlog is drained", () -> lastAt.get() != 0);
        timers.suspend();
        return backlog * 1e9 / (lastAt.get() - firstAt.get());
    }

    static void await(String what, BooleanSupplier condition) {
        for (long began = System.nanoTime(); !condition.getAsBoolean(); LockSupport.parkNanos(10_000_000)) {
            if (System.nanoTime() - began > WAIT_LIMIT.toNanos()) {
                throw new IllegalStateException("Waited in vain until " + what);
            }
        }
    }
}
