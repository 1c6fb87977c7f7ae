package io.github.sessiontimer.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** A Pgpool-II on loopback, which sends every read that it may to the replica. */
public final class Pgpool implements AutoCloseable {

    private final int port = Ports.free();
    private final DatabaseServer primary;
    private final ChildProcess process;

    public Pgpool(Path directory, DatabaseServer primary, DatabaseServer replica) throws IOException {
        this.primary = primary;
        Path settings = Files.writeString(directory.resolve("pgpool.conf"), """
                backend_clustering_mode = 'streaming_replication'
                listen_addresses = '%1$s'
                port = %2$d
                pcp_listen_addresses = ''
                pcp_port = %2$d
                socket_dir = '%3$s'
                pcp_socket_dir = '%3$s'
                logdir = '%3$s'
                pid_file_name = '%3$s/pgpool.pid'
                pool_passwd = ''
                num_init_children = 12
                sr_check_user = 'test'
                load_balance_mode = on
                disable_load_balance_on_write = 'off'
                backend_hostname0 = '%1$s'
                backend_port0 = %4$d
                backend_weight0 = 0
                backend_hostname1 = '%1$s'
                backend_port1 = %5$d
                backend_weight1 = 1
                """.formatted(
                        Ports.LOOPBACK, port, directory, primary.port(), replica.port()));
        Path users = Files.writeString(directory.resolve("pcp.conf"), "");
        Path log = directory.resolve("pgpool.log");
        process = new ChildProcess(DatabaseProgram.find("pgpool")
                .command(List.of(), "pgpool", List.of("-n", "-f", settings.toString(), "-F", users.toString()))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile()));
        Wait.until("Pgpool-II accepts connections", () -> {
            if (!process.process().isAlive()) {
                throw new IllegalStateException("Pgpool-II has ended:\n" + Files.readString(log));
            }
            String url = "jdbc:postgresql://%s:%d/postgres?user=test&sslmode=disable".formatted(Ports.LOOPBACK, port);
            try (Connection connection = DriverManager.getConnection(url)) {
                return !connection.isClosed();
            } catch (SQLException notYet) {
                return false;
            }
        });
    }

    /** In CI, a missing program fails the test. */
    public static boolean isExpected() {
        return System.getenv("CI") != null || DatabaseProgram.lookFor("pgpool").isPresent();
    }

    /** Turns a URL of the primary into one that leads through the proxy. */
    public String inFrontOf(String url) {
        return url.replace(":" + primary.port() + "/", ":" + port + "/");
    }

    /** QUIT ends its children too, without waiting for their clients. */
    @Override
    public void close() {
        process.signal("QUIT");
        process.awaitExit();
    }
}
