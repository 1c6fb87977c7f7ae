package io.github.sessiontimer.testing;

import static io.github.sessiontimer.testing.Ports.LOOPBACK;

import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Redis process on a free loopback port. By default it keeps nothing on disk. */
public final class RedisServer implements RedisTopology {

    /** Configuration under which every acknowledged write survives a kill. */
    public static final List<String> DURABLE = List.of("appendonly yes", "appendfsync always");

    private static final String LISTENING = "Server initialized";
    private static final String READY = "Ready to accept connections";
    private static final String SENTINEL_READY = "Sentinel ID is";

    private final ServerDirectory directory = new ServerDirectory();
    private final int port = Ports.free();
    private final boolean sentinel;
    private final @Nullable String password;
    private final AdminConnection admin;
    private volatile ChildProcess process;
    private volatile boolean frozen;

    private RedisServer(boolean sentinel, List<String> config) {
        this.sentinel = sentinel;
        password = passwordIn(config);
        List<String> lines = new ArrayList<>(List.of("port " + port, "bind " + LOOPBACK));
        if (!sentinel) {
            lines.addAll(List.of("save \"\"", "repl-diskless-sync-delay 0"));
        }
        lines.addAll(config);
        directory.writeConfig(lines);
        admin = new AdminConnection(uri());
        process = launch(sentinel ? SENTINEL_READY : READY);
    }

    /** Starts a server with these lines of redis.conf, such as {@code "maxmemory 5mb"} or {@code "requirepass x"}. */
    public static RedisServer start(String... config) {
        return start(List.of(config));
    }

    public static RedisServer start(List<String> config) {
        return new RedisServer(false, config);
    }

    static RedisServer startSentinel(List<String> config) {
        return new RedisServer(true, config);
    }

    public String host() {
        return LOOPBACK;
    }

    public int port() {
        return port;
    }

    public long pid() {
        return process.process().pid();
    }

    public RedisURI uri() {
        RedisURI.Builder uri = RedisURI.Builder.redis(LOOPBACK, port);
        return (password == null ? uri : uri.withPassword(password.toCharArray())).build();
    }

    /** A shared connection for looking and meddling. Ask for it again after a restart. */
    public RedisCommands<String, String> admin() {
        return admin.commands();
    }

    /** Sends any command, for those that Lettuce has no method for. A reply that is no array comes as a list of one. */
    public List<Object> call(String command, Object... arguments) {
        CommandArgs<String, String> args = new CommandArgs<>(StringCodec.UTF8);
        Arrays.stream(arguments).forEach(argument -> args.addValue(argument.toString()));
        return admin().dispatch(new Keyword(command), new NestedMultiOutput<>(StringCodec.UTF8), args);
    }

    /** One field of {@code INFO}, such as {@code role} or {@code used_memory}; empty if there is none. */
    public String info(String field) {
        return admin().info("all")
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElse("");
    }

    /** What the server has logged since it was last started. */
    public String log() {
        return directory.readLog();
    }

    /** Neither killed nor frozen. */
    public boolean isRunning() {
        return !frozen && process.process().isAlive();
    }

    /** Sends SIGKILL and waits for the end. */
    public void kill() {
        process.kill();
        frozen = false;
        admin.close();
    }

    /** Kills the server if it runs, starts it on the same port and files, and waits until it has loaded them. */
    public void restart() {
        kill();
        process = launch(sentinel ? SENTINEL_READY : READY);
    }

    /** As {@link #restart}, but returns once the server listens, when it may still answer {@code LOADING}. */
    public void restartWithoutWaitingForData() {
        kill();
        process = launch(LISTENING);
    }

    /** Sends SIGSTOP: connections stay open, and nothing answers. */
    public void freeze() {
        frozen = true;
        process.freeze();
    }

    public void thaw() {
        process.thaw();
        frozen = false;
    }

    @Override
    public Map<String, String> properties() {
        Map<String, String> properties = credentials();
        properties.put("spring.data.redis.host", LOOPBACK);
        properties.put("spring.data.redis.port", Integer.toString(port));
        return properties;
    }

    @Override
    public List<RedisURI> uris() {
        return List.of(uri());
    }

    @Override
    public List<RedisServer> servers() {
        return List.of(this);
    }

    @Override
    public List<RedisServer> primaries() {
        return isRunning() ? List.of(this) : List.of();
    }

    @Override
    public void awaitHealthy() {
        Wait.until(this + " has loaded its data", () -> info("loading").equals("0"));
    }

    @Override
    public void close() {
        kill();
        directory.delete();
    }

    /** The address, as {@code host:port}. */
    @Override
    public String toString() {
        return LOOPBACK + ":" + port;
    }

    @Nullable
    String password() {
        return password;
    }

    Map<String, String> credentials() {
        Map<String, String> properties = new LinkedHashMap<>();
        if (password != null) {
            properties.put("spring.data.redis.password", password);
        }
        return properties;
    }

    /** Goes by the log, as an answer on the port could come from a stranger that took it first. */
    private ChildProcess launch(String awaitedLogLine) {
        ChildProcess child = new ChildProcess(directory.command(sentinel));
        Wait.until(
                this + " logs '" + awaitedLogLine + "'",
                () -> log().contains(awaitedLogLine) || !child.process().isAlive());
        if (!child.process().isAlive()) {
            throw new IllegalStateException("Redis on " + this + " did not start:\n" + log());
        }
        return child;
    }

    private record Keyword(String word) implements ProtocolKeyword {

        @Override
        public byte[] getBytes() {
            return word.getBytes(StandardCharsets.US_ASCII);
        }

        @Override
        public String toString() {
            return word;
        }
    }

    private static @Nullable String passwordIn(List<String> config) {
        String directive = "requirepass ";
        return config.stream()
                .filter(line -> line.startsWith(directive))
                .map(line -> line.substring(directive.length()))
                .findFirst()
                .orElse(null);
    }
}
