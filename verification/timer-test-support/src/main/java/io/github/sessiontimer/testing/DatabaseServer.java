package io.github.sessiontimer.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A real PostgreSQL, MariaDB or MySQL on loopback, with its data in a temporary directory. The caller brings the driver. */
public final class DatabaseServer implements AutoCloseable {

    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

    /** PostgreSQL refuses to run as root. */
    private static final List<String> AS_NOBODY =
            IS_ROOT ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups") : List.of();

    private final Path directory;
    private final ProcessBuilder command;
    private final String crashSignal;
    private final Function<String, String> urls;
    private final String firstDatabase;
    private final AtomicInteger databases = new AtomicInteger();

    private ChildProcess process;

    private DatabaseServer(
            Path directory,
            ProcessBuilder command,
            String crashSignal,
            Function<String, String> urls,
            String firstDatabase) {
        this.directory = directory;
        this.command = logged(command, directory);
        this.crashSignal = crashSignal;
        this.urls = urls;
        this.firstDatabase = firstDatabase;
        this.process = new ChildProcess(this.command);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        awaitReady();
    }

    /** Each setting is {@code name=value}. */
    public static DatabaseServer postgres(String... settings) {
        Path directory = newDirectory();
        DatabaseProgram program = postgresProgram(directory);
        String data = directory.resolve("data").toString();
        List<String> init = List.of("-D", data, "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
        prepare(program.command(AS_NOBODY, "initdb", init), directory);
        return startPostgres(program, directory, settings);
    }

    /** Starts a streaming replica of this PostgreSQL. */
    public DatabaseServer newReplica() {
        Path copy = newDirectory();
        DatabaseProgram program = postgresProgram(copy);
        List<String> arguments = List.of(
                "--pgdata=" + copy.resolve("data"),
                "--host=" + Ports.LOOPBACK,
                "--port=" + port(),
                "--username=test",
                "--write-recovery-conf",
                "--checkpoint=fast",
                "--no-sync");
        prepare(program.command(AS_NOBODY, "pg_basebackup", arguments), copy);
        return startPostgres(program, copy, "fsync=off");
    }

    private static DatabaseProgram postgresProgram(Path directory) {
        DatabaseProgram found = DatabaseProgram.find("postgres");
        return IS_ROOT ? found.reachableByOthers(directory) : found;
    }

    private static DatabaseServer startPostgres(DatabaseProgram program, Path directory, String... settings) {
        String data = directory.resolve("data").toString();
        int port = Ports.free();
        List<String> arguments = new ArrayList<>(List.of("-D", data, "-h", Ports.LOOPBACK, "-p", "" + port, "-k", ""));
        Arrays.stream(settings).forEach(setting -> arguments.addAll(List.of("-c", setting)));
        // QUIT ends all its processes at once, without a checkpoint. KILL would leave the others running.
        return new DatabaseServer(
                directory,
                program.command(AS_NOBODY, "postgres", arguments),
                "QUIT",
                database -> "jdbc:postgresql://%s:%d/%s?user=test&sslmode=disable"
                        .formatted(Ports.LOOPBACK, port, database),
                "postgres");
    }

    /** It needs no installed system tables, as it checks no passwords. */
    public static DatabaseServer mariadb() {
        Path directory = newDirectory();
        int port = Ports.free();
        List<String> arguments = List.of(
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + directory,
                "--socket=" + directory.resolve("socket"),
                "--bind-address=" + Ports.LOOPBACK,
                "--port=" + port,
                "--skip-grant-tables",
                "--skip-name-resolve",
                "--innodb-log-file-size=16M",
                "--innodb-flush-log-at-trx-commit=2");
        DatabaseServer server = new DatabaseServer(
                directory,
                DatabaseProgram.find("mariadbd").command(List.of(), "mariadbd", arguments),
                "KILL",
                database -> "jdbc:mariadb://%s:%d/%s?user=test".formatted(Ports.LOOPBACK, port, database),
                "");
        // InnoDB cannot recover from a crash until its new files have been written once, as a clean stop does.
        server.process.signal("TERM");
        server.process.awaitExit();
        server.restart();
        return server;
    }

    /** {@code mysqld} is the program's path. */
    public static DatabaseServer mysql(Path mysqld) {
        Path directory = newDirectory();
        int port = Ports.free();
        List<String> arguments = List.of(
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + directory.resolve("data"),
                "--socket=" + directory.resolve("socket"),
                "--bind-address=" + Ports.LOOPBACK,
                "--port=" + port,
                "--mysqlx=OFF",
                "--sync-binlog=0",
                "--innodb-flush-log-at-trx-commit=2");
        DatabaseProgram program = new DatabaseProgram(mysqld, null);
        ProcessBuilder initialize = program.command(List.of(), "mysqld", arguments);
        initialize.command().add("--initialize-insecure");
        prepare(initialize, directory);
        return new DatabaseServer(
                directory,
                program.command(List.of(), "mysqld", arguments),
                "KILL",
                database ->
                        "jdbc:mysql://%s:%d/%s?user=root&sslMode=DISABLED".formatted(Ports.LOOPBACK, port, database),
                "");
    }

    private static void prepare(ProcessBuilder command, Path directory) {
        if (new ChildProcess(logged(command, directory)).awaitExit() != 0) {
            throw new IllegalStateException(command.command() + " failed:\n" + readLog(directory));
        }
    }

    public int port() {
        return URI.create(urls.apply(firstDatabase).substring("jdbc:".length())).getPort();
    }

    /** Creates an empty database, and returns its JDBC URL, which names the user too. */
    public String newDatabase() {
        String name = "test" + databases.incrementAndGet();
        try (Connection connection = DriverManager.getConnection(urls.apply(firstDatabase));
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + name);
            return urls.apply(name);
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot create a database:\n" + readLog(directory), e);
        }
    }

    /** Ends the server as a crash would. What it has committed survives. */
    public synchronized void crash() {
        process.signal(crashSignal);
        process.awaitExit();
    }

    public synchronized void restart() {
        process = new ChildProcess(command);
        awaitReady();
    }

    private void awaitReady() {
        Wait.until("the database accepts connections", Wait.LIMIT.multipliedBy(2), () -> {
            if (!process.process().isAlive()) {
                throw new IllegalStateException("The database has ended:\n" + readLog(directory));
            }
            try (Connection connection = DriverManager.getConnection(urls.apply(firstDatabase))) {
                return !connection.isClosed();
            } catch (SQLException notYet) {
                return false;
            }
        });
    }

    @Override
    public synchronized void close() {
        if (process.process().isAlive()) {
            crash();
        }
        ServerDirectory.delete(directory.toFile());
    }

    private static ProcessBuilder logged(ProcessBuilder builder, Path directory) {
        return builder.directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(
                        Redirect.appendTo(directory.resolve("server.log").toFile()));
    }

    private static Path newDirectory() {
        try {
            Path directory = Files.createTempDirectory("session-timer-database-");
            return IS_ROOT
                    ? Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx-wx-wx"))
                    : directory;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String readLog(Path directory) {
        try {
            return new String(Files.readAllBytes(directory.resolve("server.log")), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
