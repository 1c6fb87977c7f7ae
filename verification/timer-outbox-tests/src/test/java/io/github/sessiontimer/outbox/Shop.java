package io.github.sessiontimer.outbox;

import com.zaxxer.hikari.HikariDataSource;
import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import io.github.sessiontimer.internal.outbox.OutboxAdmin;
import io.github.sessiontimer.testing.Ports;
import io.github.sessiontimer.testing.Wait;
import io.lettuce.core.Range;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** One instance of a small host with an outbox. Its listener hears the timers "order", "ordered" and "sla". */
final class Shop implements AutoCloseable {

    /** Leaves rows to the commits and to the check of claims. */
    static final String NO_RELAY = "outbox.poll-interval=1h";

    /** The scores of the marks whose rows may still exist. */
    static final Range<Double> SCORES_OF_KEPT_MARKS = Range.create(8e15, 9e15);

    final HikariDataSource pool = new HikariDataSource();
    final TappedDataSource database = new TappedDataSource(pool);
    final JdbcTransactionManager transactions = new JdbcTransactionManager(database);
    final JdbcTemplate jdbc = new JdbcTemplate(database);
    final List<SessionTimeoutEvent> timeouts = new CopyOnWriteArrayList<>();
    final ConfigurableApplicationContext context;
    final SessionTimerService timers;
    final SessionTimer order;
    volatile Consumer<SessionTimeoutEvent> orderHandler = event -> {};
    private final JdbcTemplate unpooled;

    /** Where the instances of one test meet. */
    record Site(String url, int redisPort, String namespace) {

        static Site of(Database database, int redisPort) {
            return new Site(database.newUrl(), redisPort, UUID.randomUUID().toString());
        }

        /** Names a key of the only shard, such as {@code order:schedule}. */
        String key(String name) {
            return "session-timer:" + namespace + ":{0-552}:of-1:" + name;
        }

        String markEnds() {
            return key("outbox:mark-ends");
        }

        Shop open(String... keys) {
            return new Shop(this, 4, keys);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration(SessionTimerAutoConfiguration.class)
    static class Timers {}

    record Listener(List<SessionTimeoutEvent> timeouts, Consumer<SessionTimeoutEvent> orderHandler) {

        @OnSessionTimeout("order")
        void onOrder(SessionTimeoutEvent event) {
            timeouts.add(event);
            orderHandler.accept(event);
        }

        @OnSessionTimeout("sla")
        void onSla(SessionTimeoutEvent event) {
            timeouts.add(event);
        }

        @OnSessionTimeout("ordered")
        void onOrdered(SessionTimeoutEvent event) {
            timeouts.add(event);
        }
    }

    /** The keys are those under {@code session-timer}. */
    Shop(Site site, int connections, String... keys) {
        this(site, connections, pool -> pool, keys);
    }

    /** {@code host} may set the pool up, and put a data source of its own in front of it. */
    Shop(Site site, int connections, Function<HikariDataSource, DataSource> host, String... keys) {
        pool.setJdbcUrl(site.url());
        pool.setMaximumPoolSize(connections);
        database.setTargetDataSource(host.apply(pool));
        unpooled = new JdbcTemplate(new DriverManagerDataSource(site.url()));
        Stream<String> usual = Stream.of(
                "namespace=" + site.namespace(),
                "command-timeout=10s",
                "poll-interval=100ms",
                "outbox.enabled=true",
                "outbox.initialize-schema=always",
                "outbox.poll-interval=100ms",
                "timers.order.timeout=1h",
                "timers.ordered.timeout=1h",
                "timers.ordered.ordered=true",
                "timers.sla.stages[0].name=remind",
                "timers.sla.stages[0].after=10ms",
                "timers.sla.stages[1].name=breach",
                "timers.sla.stages[1].after=10ms");
        try {
            context = new SpringApplicationBuilder(Timers.class)
                    .web(WebApplicationType.NONE)
                    .registerShutdownHook(false)
                    .properties("spring.main.banner-mode=off")
                    .properties(Stream.concat(usual, Stream.of(keys))
                            .map(key -> "session-timer." + key)
                            .toArray(String[]::new))
                    .initializers((GenericApplicationContext beans) -> {
                        beans.registerBean(DataSource.class, () -> database);
                        beans.registerBean(
                                Listener.class, () -> new Listener(timeouts, event -> orderHandler.accept(event)));
                        beans.registerBean(
                                LettuceConnectionFactory.class,
                                () -> new LettuceConnectionFactory(Ports.LOOPBACK, site.redisPort()));
                    })
                    .run();
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
        timers = context.getBean(SessionTimerService.class);
        order = timers.timer("order");
    }

    void inTransaction(Runnable work) {
        new TransactionTemplate(transactions).executeWithoutResult(status -> work.run());
    }

    void commit(String sessionId, UnaryOperator<SessionChange> steps) {
        inTransaction(() -> steps.apply(timers.change(sessionId)).applyInTransaction());
    }

    /** Commits as an instance would that dies just afterwards. No row is applied here until the database is healed. */
    void commitAndLose(String sessionId, UnaryOperator<SessionChange> steps) {
        database.refuse(TappedDataSource.READ_ROWS);
        commit(sessionId, steps);
    }

    /** Returns a template that gets new connections, which no tap sees. */
    JdbcTemplate unpooled() {
        return unpooled;
    }

    long rows() {
        return unpooled.queryForObject("SELECT COUNT(*) FROM session_timer_outbox", Long.class);
    }

    long keptRows() {
        return unpooled.queryForObject("SELECT COUNT(*) FROM session_timer_outbox_applied", Long.class);
    }

    void awaitEmptyOutbox() {
        Wait.until("the outbox is empty", () -> rows() == 0);
    }

    void awaitTimeouts(int count) {
        Wait.until(count + " timeouts have come", () -> timeouts.size() >= count);
    }

    OutboxAdmin admin() {
        return context.getBean(OutboxAdmin.class);
    }

    @Override
    public void close() {
        context.close();
        pool.close();
    }
}
