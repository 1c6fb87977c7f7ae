package io.github.sessiontimer.outbox;

import io.github.sessiontimer.testing.DatabaseServer;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The databases that the outbox supports. Each server is started when it is first needed, and shared by all tests. */
enum Database {
    POSTGRESQL,
    MARIADB,
    H2;

    private static final Map<Database, DatabaseServer> SERVERS = new ConcurrentHashMap<>();

    DatabaseServer server() {
        return SERVERS.computeIfAbsent(
                this, kind -> kind == POSTGRESQL ? DatabaseServer.postgres("fsync=off") : DatabaseServer.mariadb());
    }

    /** Returns the URL of an empty database. */
    String newUrl() {
        return this == H2 ? "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1" : server().newDatabase();
    }
}
