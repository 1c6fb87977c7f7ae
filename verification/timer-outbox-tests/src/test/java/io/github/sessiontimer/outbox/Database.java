package io.github.sessiontimer.outbox;

import io.github.sessiontimer.testing.DatabaseServer;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The databases that the outbox supports. Each server is started when it is first needed, and shared by all tests. */
enum Database {
    POSTGRESQL,
    MARIADB,
    /** Only for tests that are marked {@link NeedsMysql}. */
    MYSQL,
    H2;

    private static final Map<Database, DatabaseServer> SERVERS = new ConcurrentHashMap<>();

    DatabaseServer server() {
        return SERVERS.computeIfAbsent(this, kind -> switch (kind) {
            case POSTGRESQL -> DatabaseServer.postgres("fsync=off");
            case MARIADB -> DatabaseServer.mariadb();
            case MYSQL -> DatabaseServer.mysql(Path.of(System.getenv(NeedsMysql.PROGRAM)));
            case H2 -> throw new IllegalStateException("H2 has no server");
        });
    }

    /** Returns the URL of an empty database. */
    String newUrl() {
        return this == H2 ? "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1" : server().newDatabase();
    }
}
