package io.github.sessiontimer.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.testing.RedisExtension;
import io.github.sessiontimer.testing.Wait;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The table is mostly empty, so that is what PostgreSQL's statistics say when an outage fills it. */
class QueryPlansTest {

    private static final int ROWS = 10_000;

    @RegisterExtension
    static final RedisExtension redis = RedisExtension.shared();

    private final Shop.Site site = Shop.Site.of(Database.POSTGRESQL, redis.port());
    private final JdbcTemplate observer = new JdbcTemplate(new DriverManagerDataSource(site.url()));

    @Test
    void relayingARowReadsAFewIndexPagesThoughTheStatisticsSayThatTheTableIsEmpty() {
        site.open().close();
        leaveWhatAnEarlierOutageWould();
        long before = indexPagesRead();

        try (Shop shop = site.open()) {
            shop.database.refuse(TappedDataSource.READ_ROWS);
            shop.inTransaction(() -> IntStream.range(0, ROWS)
                    .forEach(n -> shop.timers.change("s" + n).start("order").applyInTransaction()));
            shop.database.heal();
            shop.awaitEmptyOutbox();
            assertThat(shop.order.count()).isEqualTo(ROWS);
        }

        assertThat((indexPagesRead() - before) / ROWS).isBetween(1L, 15L);
    }

    /** Large indexes, and statistics of no rows. */
    private void leaveWhatAnEarlierOutageWould() {
        observer.execute("""
                ALTER TABLE session_timer_outbox SET (autovacuum_enabled = false);
                INSERT INTO session_timer_outbox (nonce, namespace, session_key, session_id, called_at, version, steps)
                SELECT n, '', hashint8(n), '', 0, 1, '' FROM generate_series(1, 300000) AS n;
                ANALYZE session_timer_outbox;
                DELETE FROM session_timer_outbox""");
        observer.execute("VACUUM (ANALYZE, TRUNCATE false) session_timer_outbox");
    }

    private long indexPagesRead() {
        // A connection has reported its statistics by the time it ends.
        String connections = "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database()";
        Wait.until("all other connections have ended", () -> observer.queryForObject(connections, Long.class) == 1);
        return observer.queryForObject(
                "SELECT idx_blks_hit + idx_blks_read FROM pg_statio_user_tables WHERE relname = 'session_timer_outbox'",
                Long.class);
    }
}
