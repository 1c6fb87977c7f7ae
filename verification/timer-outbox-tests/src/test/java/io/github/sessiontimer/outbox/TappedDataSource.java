package io.github.sessiontimer.outbox;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Tells a test of each statement and commit, so that it can fail, stall or kill the thread at just that point. */
final class TappedDataSource extends DelegatingDataSource {

    static final String READ_ROWS = "ORDER BY session_key";
    static final String DELETE = "DELETE";
    static final String BEFORE_COMMIT = "before commit";
    static final String AFTER_COMMIT = "after commit";

    /** Comes once the rows have been read. */
    static final String CLOSE = "close connection";

    interface Tap {
        void at(String sqlOrEvent) throws Exception;
    }

    volatile Tap tap = event -> {};

    TappedDataSource(DataSource target) {
        super(target);
    }

    /** Fails each statement that has this text. */
    void refuse(String text) {
        tap = event -> {
            if (event.contains(text)) {
                throw new SQLException("Refused by the test");
            }
        };
    }

    void heal() {
        tap = event -> {};
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection real = super.getConnection();
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    String name = method.getName();
                    if (name.equals("equals")) {
                        return proxy == arguments[0];
                    } else if (name.equals("prepareStatement")) {
                        tap.at((String) arguments[0]);
                    } else if (name.equals("commit")) {
                        tap.at(BEFORE_COMMIT);
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        if (name.equals("commit") || name.equals("close")) {
                            tap.at(name.equals("commit") ? AFTER_COMMIT : CLOSE);
                        }
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
