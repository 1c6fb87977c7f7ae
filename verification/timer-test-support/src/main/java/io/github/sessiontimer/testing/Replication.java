package io.github.sessiontimer.testing;

import java.util.ArrayList;
import java.util.List;

/** What Sentinel groups and clusters have in common. */
final class Replication {

    private Replication() {}

    /** Adds the line that lets a replica log in to its primary, if the configuration has a password. */
    static List<String> withPrimaryPassword(List<String> config) {
        List<String> lines = new ArrayList<>(config);
        config.stream()
                .filter(line -> line.startsWith("requirepass "))
                .forEach(line -> lines.add(line.replaceFirst("requirepass", "masterauth")));
        return lines;
    }

    /** Whether both ends see the link as up, so that the replica counts for {@code WAIT}. */
    static boolean follows(RedisServer replica, RedisServer primary) {
        return replica.info("master_port").equals(Integer.toString(primary.port()))
                && replica.info("master_link_status").equals("up")
                && primary.admin().info("replication").contains("port=" + replica.port() + ",state=online");
    }
}
