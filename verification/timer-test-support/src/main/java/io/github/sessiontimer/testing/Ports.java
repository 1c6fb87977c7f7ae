package io.github.sessiontimer.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Free loopback ports below the ephemeral range, so that no outgoing connection takes one while its server is down. */
public final class Ports {

    public static final String LOOPBACK = "127.0.0.1";

    private static final int FIRST = 11_000;
    private static final int CLUSTER_BUS_OFFSET = 10_000;

    /** A lock on byte N reserves port N until this JVM ends, also against the test JVMs that run beside it. */
    private static final FileChannel RESERVATIONS = openReservations();

    private Ports() {}

    /** A port that is free, as is the one that a cluster node on it would use for its bus. */
    public static int free() {
        for (int attempt = 0; attempt < 1_000; attempt++) {
            int port = FIRST + ThreadLocalRandom.current().nextInt(CLUSTER_BUS_OFFSET);
            if (reserve(port) && isFree(port) && isFree(port + CLUSTER_BUS_OFFSET)) {
                return port;
            }
        }
        throw new IllegalStateException("Found no free loopback port from " + FIRST + " up");
    }

    /** The {@code spring.data.redis.*} properties that lead to this port. */
    static Map<String, String> propertiesOf(int port) {
        return Map.of("spring.data.redis.host", LOOPBACK, "spring.data.redis.port", Integer.toString(port));
    }

    static boolean reserve(int port) {
        try {
            return RESERVATIONS.tryLock(port, 1, false) != null;
        } catch (OverlappingFileLockException reservedByThisJvm) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static FileChannel openReservations() {
        Path file =
                Path.of(System.getProperty("java.io.tmpdir"), "session-timer-ports-" + System.getProperty("user.name"));
        try {
            return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
