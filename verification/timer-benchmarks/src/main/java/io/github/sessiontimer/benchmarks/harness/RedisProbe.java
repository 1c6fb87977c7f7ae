package io.github.sessiontimer.benchmarks.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.sessiontimer.benchmarks.Percentiles;
import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.KeyScanArgs;
import io.lettuce.core.Range;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.ScriptOutputType;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** Looks at one Redis from outside, in the same way for every system. */
record RedisProbe(RedisServer server) {

    /** Shorter commands are not logged, so this is the least that {@link #longestCommandDuring} reports. */
    private static final long SLOWLOG_FLOOR_MICROS = 200;

    private static final Pattern CLIENT_MEMORY = Pattern.compile("tot-mem=(\\d+)");
    private static final Pattern SCRIPT_CALLS = Pattern.compile("cmdstat_eval\\w*:calls=(\\d+)");
    private static final int ROUND_TRIPS = 500;
    private static final int SLOWLOG_LENGTH = 20_000;
    private static final Duration PING_PAUSE = Duration.ofMillis(2);
    private static final Duration PING_LIMIT = Duration.ofMinutes(1);

    /** The memory that data takes: without clients' buffers, the slow log, latency histograms and Lua's garbage. */
    long dataBytes() {
        // A poll between the reset and the reading brings histograms back, so the least of three counts.
        return Math.min(readDataBytes(), Math.min(readDataBytes(), readDataBytes()));
    }

    private long readDataBytes() {
        server.admin().eval("collectgarbage()", ScriptOutputType.VALUE);
        server.admin().slowlogReset();
        resetCommandStats();
        // INFO's own figure for clients is up to a second old.
        long clients = CLIENT_MEMORY
                .matcher(server.admin().clientList())
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
        return Long.parseLong(server.info("used_memory")) - clients;
    }

    double cpuSeconds() {
        return Double.parseDouble(server.info("used_cpu_user")) + Double.parseDouble(server.info("used_cpu_sys"));
    }

    /** Counts the starter's timers that wait. Its placeholders and its index have no score that is a time. */
    long waitingTimers() {
        Range<Double> times = Range.from(Range.Boundary.excluding(0.0), Range.Boundary.excluding(Double.MAX_VALUE));
        return ScanIterator.scan(server.admin(), KeyScanArgs.Builder.type("zset")).stream()
                .mapToLong(key -> server.admin().zcount(key, times))
                .sum();
    }

    void resetCommandStats() {
        server.admin().configResetstat();
    }

    String commandStats() {
        return server.admin().info("commandstats").strip();
    }

    /** How many scripts have run since the statistics were last reset. */
    long scriptCalls() {
        return SCRIPT_CALLS
                .matcher(commandStats())
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
    }

    Reading longestCommandDuring(Runnable action) {
        server.admin().configSet("slowlog-log-slower-than", Long.toString(SLOWLOG_FLOOR_MICROS));
        server.admin().configSet("slowlog-max-len", Integer.toString(SLOWLOG_LENGTH));
        server.admin().slowlogReset();
        action.run();
        long micros = server.admin().slowlogGet(SLOWLOG_LENGTH).stream()
                .mapToLong(entry -> (Long) ((List<?>) entry).get(2))
                .reduce(SLOWLOG_FLOOR_MICROS, Math::max);
        return Reading.of(Metric.LONGEST_COMMAND_MILLIS, micros / 1e3);
    }

    /** Adds the longest PING, as the slow log misses what Redis does between commands, such as expiring keys. */
    Reading longestHoldDuring(Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Long> pingNanos = CompletableFuture.supplyAsync(() -> longestPingNanos(done));
        Reading command = longestCommandDuring(() -> {
            try {
                action.run();
            } finally {
                done.set(true);
            }
        });
        return command.and(Metric.LONGEST_PING_MILLIS, pingNanos.join() / 1e6);
    }

    /** Of a PING to this port, which is the server's own or that of a proxy in front of it. */
    double medianRoundTripMillis(int port) {
        try (Socket socket = connect(port)) {
            BufferedReader replies = replies(socket);
            double[] millis = new double[ROUND_TRIPS];
            for (int i = 0; i < millis.length; i++) {
                millis[i] = pingNanos(socket, replies) / 1e6;
            }
            return new Percentiles(millis).at(50);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** On a bare socket, so that no client's event loop is in the figure. */
    private long longestPingNanos(AtomicBoolean done) {
        try (Socket socket = connect(server.port())) {
            BufferedReader replies = replies(socket);
            long longest = 0;
            while (!done.get()) {
                longest = Math.max(longest, pingNanos(socket, replies));
                LockSupport.parkNanos(PING_PAUSE.toNanos());
            }
            return longest;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Socket connect(int port) throws IOException {
        Socket socket = new Socket(server.host(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) PING_LIMIT.toMillis());
        return socket;
    }

    private static BufferedReader replies(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
    }

    private static long pingNanos(Socket socket, BufferedReader replies) throws IOException {
        long began = System.nanoTime();
        socket.getOutputStream().write("PING\r\n".getBytes(ISO_8859_1));
        if (replies.readLine() == null) {
            throw new IOException("Redis closed the connection");
        }
        return System.nanoTime() - began;
    }
}
