package io.github.sessiontimer.benchmarks.orders;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** db-scheduler, polling every 100 ms with lock-and-fetch, which is its fastest strategy on PostgreSQL. */
final class DbSchedulerOrders implements OrderTimers {

    /** Threads, and how many executions it holds for each. */
    private record Tuning(int threads, double lowerLimit, double upperLimit) {}

    private static final List<Tuning> TUNINGS =
            List.of(new Tuning(20, 0.5, 4), new Tuning(8, 10, 50), new Tuning(20, 4, 20), new Tuning(50, 2, 10));

    /** Its table, with the two indexes that these features use. */
    private static final String SCHEMA = """
            CREATE TABLE scheduled_tasks (
                task_name text NOT NULL, task_instance text NOT NULL, task_data bytea,
                execution_time timestamptz NOT NULL, picked boolean NOT NULL, picked_by text,
                last_success timestamptz, last_failure timestamptz, consecutive_failures int,
                last_heartbeat timestamptz, version bigint NOT NULL, priority smallint,
                PRIMARY KEY (task_name, task_instance));
            CREATE INDEX ON scheduled_tasks (execution_time);
            CREATE INDEX ON scheduled_tasks (last_heartbeat)
            """;

    private final OrderDatabase database;
    private final OneTimeTask<Void> task;
    private final SchedulerClient client;
    private @Nullable Scheduler scheduler;

    DbSchedulerOrders(OrderDatabase database, Consumer<String> handler) {
        database.jdbc().execute(SCHEMA);
        this.database = database;
        this.task = Tasks.oneTime("order").execute((instance, context) -> handler.accept(instance.getId()));
        this.client = SchedulerClient.Builder.create(new TransactionAwareDataSourceProxy(database.pool()), task)
                .build();
    }

    @Override
    public void start(String orderId, Duration timeout) {
        client.scheduleIfNotExists(task.instance(orderId), Instant.now().plus(timeout));
    }

    @Override
    public void suspend() {
        if (scheduler != null) {
            scheduler.stop();
            scheduler = null;
        }
    }

    @Override
    public void deliver(int settings) {
        Tuning tuning = TUNINGS.get(settings);
        scheduler = Scheduler.create(database.pool(), task)
                .pollingInterval(Duration.ofMillis(100))
                .pollUsingLockAndFetch(tuning.lowerLimit(), tuning.upperLimit())
                .threads(tuning.threads())
                .build();
        scheduler.start();
    }

    @Override
    public int settings() {
        return TUNINGS.size();
    }

    /** The table is emptied first and analyzed afterwards, which is the best that its queries can meet. */
    @Override
    public void addDue(String prefix, long count) {
        database.jdbc().execute("TRUNCATE scheduled_tasks");
        database.jdbc()
                .update(
                        "INSERT INTO scheduled_tasks (task_name, task_instance, execution_time, picked, version)"
                                + " SELECT 'order', ? || n, now() - n * interval '1 microsecond', false, 1 FROM generate_series(1, ?) n",
                        prefix,
                        count);
        database.jdbc().execute("VACUUM ANALYZE scheduled_tasks");
    }
}
