package io.github.sessiontimer.benchmarks.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.KeyScanArgs;
import io.lettuce.core.ScanIterator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** Looks at one Redis from outside, in the same way for every system. */
record Probe(RedisServer server) {

    /** Shorter commands are not logged, so this is the least that {@link #longestHoldDuring} reports. */
    private static final long SLOWLOG_FLOOR_MICROS = 200;

    private static final Pattern CLIENT_MEMORY = Pattern.compile("tot-mem=(\\d+)");
    private static final int SLOWLOG_LENGTH = 20_000;
    private static final Duration PING_PAUSE = Duration.ofMillis(2);
    private static final Duration PING_LIMIT = Duration.ofMinutes(1);

    /** The memory that data takes: without clients' buffers, the slow log, and each command's latency histogram. */
    long dataBytes() {
        // A poll between the reset and the reading brings histograms back, so the least of three counts.
        return Math.min(readDataBytes(), Math.min(readDataBytes(), readDataBytes()));
    }

    private long readDataBytes() {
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

    long sortedSetMembers() {
        return ScanIterator.scan(server.admin(), KeyScanArgs.Builder.type("zset")).stream()
                .mapToLong(server.admin()::zcard)
                .sum();
    }

    void resetCommandStats() {
        server.admin().configResetstat();
    }

    String commandStats() {
        return server.admin().info("commandstats").strip();
    }

    /** The slow log misses what Redis does between commands, and a PING also waits for a free core; so, both. */
    Reading longestHoldDuring(Runnable action) {
        server.admin().configSet("slowlog-log-slower-than", Long.toString(SLOWLOG_FLOOR_MICROS));
        server.admin().configSet("slowlog-max-len", Integer.toString(SLOWLOG_LENGTH));
        server.admin().slowlogReset();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Long> pingNanos = CompletableFuture.supplyAsync(() -> longestPingNanos(done));
        try {
            action.run();
        } finally {
            done.set(true);
        }
        long commandMicros = server.admin().slowlogGet(SLOWLOG_LENGTH).stream()
                .mapToLong(entry -> (Long) ((List<?>) entry).get(2))
                .reduce(SLOWLOG_FLOOR_MICROS, Math::max);
        return Reading.of(Metric.LONGEST_COMMAND_MILLIS, commandMicros / 1e3)
                .and(Metric.LONGEST_PING_MILLIS, pingNanos.join() / 1e6);
    }

    /** On a bare socket, so that no client's event loop is in the figure. */
    private long longestPingNanos(AtomicBoolean done) {
        try (Socket socket = connect(PING_LIMIT)) {
            BufferedReader replies = replies(socket);
            long longest = 0;
            while (!done.get()) {
                long began = System.nanoTime();
                send(socket, "PING");
                readLine(replies);
                longest = Math.max(longest, System.nanoTime() - began);
                LockSupport.parkNanos(PING_PAUSE.toNanos());
            }
            return longest;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Counts by MONITOR, which unlike INFO tells clients' calls from the commands inside scripts. */
    long callsDuring(Duration window) {
        long calls = 0;
        try (Socket socket = connect(window)) {
            BufferedReader lines = replies(socket);
            send(socket, "MONITOR");
            readLine(lines);
            long end = System.nanoTime() + window.toNanos();
            for (long left = window.toMillis(); left > 0; left = (end - System.nanoTime()) / 1_000_000) {
                socket.setSoTimeout((int) left);
                calls += readLine(lines).contains(" lua] ") ? 0 : 1;
            }
            return calls;
        } catch (SocketTimeoutException windowEnded) {
            return calls;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Socket connect(Duration timeout) throws IOException {
        Socket socket = new Socket(server.host(), server.port());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) timeout.toMillis());
        return socket;
    }

    private static BufferedReader replies(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
    }

    private static String readLine(BufferedReader replies) throws IOException {
        String line = replies.readLine();
        if (line == null) {
            throw new IOException("Redis closed the connection");
        }
        return line;
    }

    private static void send(Socket socket, String command) throws IOException {
        socket.getOutputStream().write((command + "\r\n").getBytes(ISO_8859_1));
    }
}
