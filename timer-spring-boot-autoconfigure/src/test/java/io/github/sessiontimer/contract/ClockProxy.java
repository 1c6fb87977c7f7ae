package io.github.sessiontimer.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.Base16;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Puts a real Redis on a test's clock, so that both stores can be held to the same microsecond without a sleep. Every
 * script that passes through gets the time as a last argument, and an opening that answers {@code TIME} with it. The
 * script itself runs unchanged.
 */
final class ClockProxy implements AutoCloseable {

    private static final String OPENING = """
            local seconds, micros = string.match(table.remove(ARGV), '(%d+) (%d+)')
            local function onTestClock(run)
              return function(command, ...)
                if command == 'TIME' then return { seconds, micros } end
                return run(command, ...)
              end
            end
            local redis =
              setmetatable({ call = onTestClock(redis.call), pcall = onTestClock(redis.pcall) }, { __index = redis })
            """;

    /** From a script's digest to its digest with the opening. */
    private static final Map<String, String> DIGESTS = new ConcurrentHashMap<>();

    private static final String UNKNOWN_DIGEST = "0".repeat(40);

    private final RedisURI target;
    private final InstantSource clock;
    private final ServerSocket listener;

    ClockProxy(RedisURI target, InstantSource clock) {
        this.target = target;
        this.clock = clock;
        try {
            this.listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        untilClosed(this::accept);
    }

    RedisURI uri() {
        return RedisURI.create(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
    }

    private void accept() throws IOException {
        while (true) {
            Socket client = listener.accept();
            untilClosed(() -> serve(client));
        }
    }

    private void serve(Socket client) throws IOException {
        try (client;
                Socket server = new Socket(target.getHost(), target.getPort())) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            untilClosed(() -> server.getInputStream().transferTo(client.getOutputStream()));
            InputStream in = new BufferedInputStream(client.getInputStream());
            OutputStream out = server.getOutputStream();
            while (true) {
                write(onClock(read(in)), out);
            }
        }
    }

    private List<String> onClock(List<String> command) {
        if (command.get(0).equals("EVAL")) {
            String source = OPENING + command.get(1);
            DIGESTS.put(digest(command.set(1, source)), digest(source));
        } else if (command.get(0).equals("EVALSHA")) {
            command.set(1, DIGESTS.getOrDefault(command.get(1), UNKNOWN_DIGEST));
        } else {
            return command;
        }
        Instant now = clock.instant();
        command.add(now.getEpochSecond() + " " + now.getNano() / 1000);
        return command;
    }

    private static String digest(String source) {
        return Base16.digest(source.getBytes(ISO_8859_1));
    }

    /** Returns a command's words, with one character for each byte. */
    private static List<String> read(InputStream in) throws IOException {
        List<String> words = new ArrayList<>();
        for (int left = readLength(in); left > 0; left--) {
            words.add(new String(in.readNBytes(readLength(in)), ISO_8859_1));
            in.skipNBytes(2);
        }
        return words;
    }

    private static int readLength(InputStream in) throws IOException {
        int length = 0;
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            length = Character.isDigit(next) ? length * 10 + next - '0' : length;
        }
        return length;
    }

    private static void write(List<String> words, OutputStream out) throws IOException {
        StringBuilder text = new StringBuilder("*" + words.size() + "\r\n");
        for (String word : words) {
            text.append('$').append(word.length()).append("\r\n").append(word).append("\r\n");
        }
        out.write(text.toString().getBytes(ISO_8859_1));
    }

    private interface SocketWork {
        void run() throws IOException;
    }

    private static void untilClosed(SocketWork work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException expected) {
                // One side has hung up.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
