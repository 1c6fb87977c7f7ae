package io.github.sessiontimer.benchmarks.outboxsoak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.benchmarks.orders.OrderDatabase;
import io.github.sessiontimer.benchmarks.orders.OutboxHost;
import io.github.sessiontimer.benchmarks.subject.WallClock;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * One instance of the soak's shop. It places orders, pays some of them around their deadlines, and cancels those that time
 * out. Its arguments are the JDBC URL and Redis's port. A line on its input has it halt just after its next commit.
 */
public final class ShopInstance {

    static final Duration TIMEOUT = Duration.ofSeconds(3);
    static final String READY = "The shop is open";

    /** Followed by the order's id, the attempt, the deadline and the time, in microseconds. */
    static final String HANDLER_BEGAN = "began ";

    static final String HALT_AFTER_COMMIT = "halt";
    static final String STOP_ORDERING = "stop";
    static final String COUNT_TIMERS = "count";

    /** Followed by the number. */
    static final String TIMERS_COUNTED = "counted ";

    private static final String TIMER = SessionTimerService.DEFAULT_TIMER;
    private static final int ORDERS_PER_SECOND = 40;

    private final OrderDatabase database;
    private final SessionTimerService timers;
    private final SessionTimerAdmin admin;
    private final ScheduledExecutorService customers = Executors.newScheduledThreadPool(8);
    private volatile boolean halting;
    private volatile boolean ordering = true;

    private ShopInstance(String url, int redisPort) {
        database = OrderDatabase.open(url, 6);
        database.pool().setConnectionTimeout(1000);
        ApplicationContext context = OutboxHost.run(
                database,
                redisPort,
                this::cancel,
                "session-timer.timeout=" + TIMEOUT,
                "session-timer.lease=3s",
                "session-timer.command-timeout=1s",
                "session-timer.retry.max-attempts=1000",
                "session-timer.retry.backoff=200ms",
                "session-timer.retry.max-backoff=1s");
        timers = context.getBean(SessionTimerService.class);
        admin = context.getBean(SessionTimerAdmin.class);
    }

    public static void main(String[] arguments) throws IOException {
        try {
            new ShopInstance(arguments[0], Integer.parseInt(arguments[1])).serve();
        } finally {
            // Also if the database was away at start-up. The soak then starts another instance.
            Runtime.getRuntime().halt(1);
        }
    }

    private void serve() throws IOException {
        for (int customer = 0; customer < 4; customer++) {
            var unused =
                    customers.scheduleWithFixedDelay(this::place, 0, 4000 / ORDERS_PER_SECOND, TimeUnit.MILLISECONDS);
        }
        System.out.println(READY);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            if (line.equals(COUNT_TIMERS)) {
                System.out.println(TIMERS_COUNTED + countTimers());
            } else {
                halting = line.equals(HALT_AFTER_COMMIT);
                ordering = !line.equals(STOP_ORDERING);
            }
        }
    }

    private long countTimers() {
        return Stream.of(State.PENDING, State.PAUSED, State.FIRING, State.RETRYING, State.DEAD)
                .mapToLong(state -> admin.count(TimerQuery.of(TIMER).state(state)))
                .sum();
    }

    private void place() {
        if (!ordering) {
            return;
        }
        String id = UUID.randomUUID().toString();
        inTransaction(() -> {
            database.jdbc().update("INSERT INTO orders (id, placed_at) VALUES (?, ?)", id, WallClock.now());
            timers.change(id).start(TIMER).applyInTransaction();
        });
        ThreadLocalRandom random = ThreadLocalRandom.current();
        if (random.nextInt(10) < 6) {
            var unused =
                    customers.schedule(() -> pay(id), random.nextLong(TIMEOUT.toMillis() + 300), TimeUnit.MILLISECONDS);
        }
    }

    private void pay(String id) {
        inTransaction(() -> {
            if (database.jdbc().update("UPDATE orders SET state = 'paid' WHERE id = ? AND state = 'open'", id) == 1) {
                timers.change(id).stop(TIMER).applyInTransaction();
            }
        });
    }

    private void cancel(SessionTimeoutEvent event) {
        System.out.println(HANDLER_BEGAN + event.sessionId() + " " + event.attempt() + " "
                + WallClock.micros(event.dueAt()) + " " + WallClock.now());
        database.jdbc()
                .update("UPDATE orders SET state = 'cancelled' WHERE id = ? AND state = 'open'", event.sessionId());
    }

    /** Rolls one in ten back. Whether a transaction that failed has committed is for the database to say. */
    private void inTransaction(Runnable work) {
        try {
            database.transaction().executeWithoutResult(status -> {
                TransactionSynchronizationManager.registerSynchronization(new HaltAfterCommit());
                work.run();
                if (ThreadLocalRandom.current().nextInt(10) == 0) {
                    status.setRollbackOnly();
                }
            });
        } catch (RuntimeException e) {
            System.out.println("A transaction failed: " + e);
        }
    }

    /** Runs ahead of the outbox's own callback, which has the same order and is registered later. */
    private final class HaltAfterCommit implements TransactionSynchronization {

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }

        @Override
        public void afterCommit() {
            if (halting) {
                Runtime.getRuntime().halt(1);
            }
        }
    }
}
