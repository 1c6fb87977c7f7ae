package io.github.sessiontimer.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lettuce.core.RedisURI;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A proxy that lets a test replace each command on its way to Redis. A command's words have one char for each byte. */
public final class CommandProxy implements AutoCloseable {

    private interface SocketWork {
        void run() throws IOException;
    }

    private final RedisURI target;
    private final UnaryOperator<List<String>> rewrite;
    private final ServerSocket listener;

    public CommandProxy(RedisURI target, UnaryOperator<List<String>> rewrite) {
        this.target = target;
        this.rewrite = rewrite;
        try {
            this.listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        untilClosed(this::accept);
    }

    /** Returns a command that does nothing but answer with this error, in its turn among the other replies. */
    public static List<String> error(String text) {
        return List.of("EVAL", "return { err = ARGV[1] }", "0", text);
    }

    public RedisURI uri() {
        return RedisURI.create(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
    }

    /** The {@code spring.data.redis.*} properties that lead here. */
    public Map<String, String> properties() {
        return Ports.propertiesOf(listener.getLocalPort());
    }

    /** Sends a command that was held back, and returns the first line of the reply. */
    public String sendLate(List<String> command) throws IOException {
        try (Socket server = new Socket(target.getHost(), target.getPort())) {
            write(command, server.getOutputStream());
            return new BufferedReader(new InputStreamReader(server.getInputStream(), ISO_8859_1)).readLine();
        }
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
                write(rewrite.apply(read(in)), out);
            }
        }
    }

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

    private static void untilClosed(SocketWork work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (IOException closed) {
                        // That is how a connection, and the proxy itself, ends.
                    }
                },
                "command-proxy");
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
