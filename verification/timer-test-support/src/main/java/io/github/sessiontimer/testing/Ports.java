package io.github.sessiontimer.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Free loopback ports below the ephemeral range, so that no outgoing connection takes one while its server is down. */
public final class Ports {

    public static final String LOOPBACK = "127.0.0.1";

    private static final int FIRST = 11_000;
    private static final int CLUSTER_BUS_OFFSET = 10_000;
    private static final Set<Integer> GIVEN_OUT = ConcurrentHashMap.newKeySet();

    private Ports() {}

    /** A port that is free, as is the one that a cluster node on it would use for its bus. */
    public static int free() {
        for (int attempt = 0; attempt < 1_000; attempt++) {
            int port = FIRST + ThreadLocalRandom.current().nextInt(CLUSTER_BUS_OFFSET);
            if (GIVEN_OUT.add(port) && isFree(port) && isFree(port + CLUSTER_BUS_OFFSET)) {
                return port;
            }
        }
        throw new IllegalStateException("Found no free loopback port from " + FIRST + " up");
    }

    /** The {@code spring.data.redis.*} properties that lead to this port. */
    static Map<String, String> propertiesOf(int port) {
        return Map.of("spring.data.redis.host", LOOPBACK, "spring.data.redis.port", Integer.toString(port));
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
