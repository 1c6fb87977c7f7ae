package io.github.sessiontimer.benchmarks.orders;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.springframework.context.ApplicationContext;

/** Session Timer with its outbox, and default settings. */
final class OutboxOrders implements OrderTimers {

    private static final String TIMER = SessionTimerService.DEFAULT_TIMER;

    /** Copies the transaction's one row for many sessions. docs/storage.md has the key. */
    private static final String COPY_ROW = """
            INSERT INTO session_timer_outbox (nonce, namespace, session_key, session_id, called_at, version, steps)
            SELECT n, namespace,
                   ('x' || left(encode(sha256(namespace || decode('00', 'hex') || session), 'hex'), 16))::bit(64)::bigint,
                   session, called_at + n / 1000, version, steps
            FROM (SELECT * FROM session_timer_outbox ORDER BY id DESC LIMIT 1) AS first,
                 generate_series(1, ?) AS n, convert_to(? || n, 'UTF8') AS session
            """;

    private final OrderDatabase database;
    private final SessionTimerService timers;
    private final SessionTimerAdmin admin;

    OutboxOrders(OrderDatabase database, int redisPort, Consumer<String> handler) {
        ApplicationContext context = OutboxHost.run(database, redisPort, event -> handler.accept(event.sessionId()));
        this.database = database;
        this.timers = context.getBean(SessionTimerService.class);
        this.admin = context.getBean(SessionTimerAdmin.class);
    }

    @Override
    public void start(String orderId, Duration timeout) {
        timers.change(orderId).start(TIMER, timeout).applyInTransaction();
    }

    @Override
    public void suspend() {
        admin.suspendDelivery(TIMER);
    }

    @Override
    public void deliver(int settings) {
        admin.resumeDelivery(TIMER);
    }

    @Override
    public int settings() {
        return 1;
    }

    @Override
    public void addDue(String prefix, long count) {
        for (long from = 0; from < count; from += 1000) {
            LongStream.range(from, Math.min(count, from + 1000))
                    .mapToObj(
                            n -> timers.async().start(prefix + n, Duration.ZERO).toCompletableFuture())
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    /**
     * Commits many rows at once, as an outage leaves them. Returns the rows relayed a second, from when the first is
     * applied until the last is deleted, and the megabytes of live heap halfway.
     */
    double[] relay(String prefix, long rows) {
        database.transaction().executeWithoutResult(status -> {
            start(prefix + 0, Duration.ofHours(1));
            database.jdbc().update(COPY_ROW, rows, prefix);
        });
        OrderBench.await("the relay begins", () -> timers.status(prefix + 1).isPresent());
        long began = System.nanoTime();
        OrderBench.await(
                "half is relayed", () -> timers.status(prefix + rows / 2).isPresent());
        long collecting = System.nanoTime();
        System.gc();
        double heap = (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) / 1e6;
        began += System.nanoTime() - collecting;
        OrderBench.await("all is relayed", () -> timers.status(prefix + rows).isPresent());
        OrderBench.await(
                "all is deleted",
                () -> database.jdbc()
                        .queryForList("SELECT 1 FROM session_timer_outbox LIMIT 1")
                        .isEmpty());
        return new double[] {rows * 1e9 / (System.nanoTime() - began), heap};
    }
}
