package io.github.sessiontimer.testing;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A twemproxy process, whose program is called nutcracker, that spreads keys over servers by their hash tags. */
public final class Nutcracker implements AutoCloseable {

    private static final String CONFIG = """
            timers:
              listen: %s:%d
              redis: true
              hash_tag: "{}"
              distribution: modula
              timeout: %d
              servers:
            """;

    private final int port = Ports.free();
    private final ChildProcess process;

    /** After the timeout, it answers with an error in place of a server that has not answered. */
    public Nutcracker(Path directory, Duration timeout, List<RedisServer> servers) throws IOException {
        Path config = Files.writeString(
                directory.resolve("nutcracker.yml"),
                CONFIG.formatted(Ports.LOOPBACK, port, timeout.toMillis())
                        + servers.stream()
                                .map(server -> "    - %s:%d:1\n".formatted(server.host(), server.port()))
                                .collect(Collectors.joining()));
        Path program =
                program().orElseThrow(() -> new IllegalStateException("No nutcracker on the PATH. Run scripts/test."));
        process = new ChildProcess(new ProcessBuilder(
                        program.toString(),
                        "--conf-file=" + config,
                        // Debian's build logs to a directory that exists only where the package is installed.
                        "--output=" + directory.resolve("nutcracker.log"),
                        "--stats-addr=" + Ports.LOOPBACK,
                        "--stats-port=" + Ports.free())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.DISCARD));
        Wait.until("nutcracker to listen", this::listens);
    }

    /** Returns false where its tests are skipped. In CI they never are. */
    public static boolean isExpected() {
        return program().isPresent() || System.getenv("CI") != null;
    }

    private static Optional<Path> program() {
        return RedisBinary.onPath("nutcracker");
    }

    /** The {@code spring.data.redis.*} properties that lead here. */
    public Map<String, String> properties() {
        return Ports.propertiesOf(port);
    }

    private boolean listens() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    @Override
    public void close() {
        process.kill();
    }
}
