package io.github.sessiontimer.benchmarks.orders;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A host's pool, and its transactions. */
public record OrderDatabase(HikariDataSource pool, JdbcTemplate jdbc, TransactionTemplate transaction) {

    public static OrderDatabase open(String url, int connections) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(connections);
        return new OrderDatabase(
                pool, new JdbcTemplate(pool), new TransactionTemplate(new JdbcTransactionManager(pool)));
    }
}
