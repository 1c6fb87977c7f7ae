package io.github.sessiontimer.testing;

import static io.github.sessiontimer.testing.Ports.LOOPBACK;
import static java.util.stream.Collectors.joining;

import io.lettuce.core.RedisURI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A primary, two replicas and three sentinels, which replace a primary that has been silent for a second. */
public final class RedisSentinel implements RedisTopology {

    public static final String PRIMARY_NAME = "timers";

    private final List<RedisServer> servers = new ArrayList<>();
    private final List<RedisServer> sentinels = new ArrayList<>();

    private RedisSentinel() {}

    /** Starts the group, with these lines of redis.conf on each server that holds data. */
    public static RedisSentinel start(String... config) {
        return start(List.of(config));
    }

    public static RedisSentinel start(List<String> config) {
        RedisSentinel group = new RedisSentinel();
        try {
            group.startServers(config);
            group.startSentinels();
            group.awaitHealthy();
            return group;
        } catch (RuntimeException e) {
            group.close();
            throw e;
        }
    }

    public List<RedisServer> sentinels() {
        return List.copyOf(sentinels);
    }

    /** The server that the first running sentinel names, whether or not it runs. */
    public RedisServer primary() {
        return primaryAccordingTo(running(sentinels).get(0));
    }

    public List<RedisServer> replicas() {
        RedisServer primary = primary();
        return servers.stream().filter(server -> server != primary).toList();
    }

    /** Waits until the sentinels name another primary than this one, and returns it. */
    public RedisServer awaitSuccessorOf(RedisServer former) {
        Wait.until(
                "the sentinels replace " + former,
                () -> running(sentinels).stream().allMatch(sentinel -> primaryAccordingTo(sentinel) != former));
        return primary();
    }

    /** Runs {@code SENTINEL FAILOVER} and returns the new primary. The old one takes writes for some seconds more. */
    public RedisServer failOver() {
        RedisServer former = primary();
        Wait.until(
                "a sentinel begins the failover",
                () -> running(sentinels)
                        .get(0)
                        .call("SENTINEL", "FAILOVER", PRIMARY_NAME)
                        .contains("OK"));
        return awaitSuccessorOf(former);
    }

    @Override
    public Map<String, String> properties() {
        Map<String, String> properties = servers.get(0).credentials();
        properties.put("spring.data.redis.sentinel.master", PRIMARY_NAME);
        properties.put(
                "spring.data.redis.sentinel.nodes",
                sentinels.stream().map(RedisServer::toString).collect(joining(",")));
        return properties;
    }

    @Override
    public List<RedisURI> uris() {
        RedisURI.Builder uri = RedisURI.builder().withSentinelMasterId(PRIMARY_NAME);
        sentinels.forEach(sentinel -> uri.withSentinel(sentinel.uri()));
        String password = servers.get(0).password();
        return List.of((password == null ? uri : uri.withPassword(password.toCharArray())).build());
    }

    @Override
    public List<RedisServer> servers() {
        return List.copyOf(servers);
    }

    @Override
    public List<RedisServer> primaries() {
        return running(List.of(primary()));
    }

    @Override
    public void awaitHealthy() {
        Wait.until("the sentinels agree on a running primary that every replica follows", () -> {
            RedisServer primary = primary();
            return primary.isRunning()
                    && primary.info("role").equals("master")
                    && running(replicas()).stream().allMatch(replica -> Replication.follows(replica, primary))
                    && running(sentinels).stream()
                            .allMatch(sentinel -> primaryAccordingTo(sentinel) == primary && knowsAll(sentinel));
        });
    }

    @Override
    public void close() {
        sentinels.forEach(RedisServer::close);
        servers.forEach(RedisServer::close);
    }

    private void startServers(List<String> config) {
        List<String> lines = Replication.withPrimaryPassword(config);
        RedisServer primary = RedisServer.start(lines);
        servers.add(primary);
        lines.add("replicaof " + LOOPBACK + " " + primary.port());
        for (int i = 0; i < 2; i++) {
            RedisServer replica = RedisServer.start(lines);
            servers.add(replica);
            // Sentinels ask for the replicas only every ten seconds, so these must be there at the first asking.
            Wait.until(replica + " follows " + primary, () -> Replication.follows(replica, primary));
        }
    }

    private void startSentinels() {
        RedisServer primary = servers.get(0);
        List<String> lines = new ArrayList<>(List.of(
                "sentinel monitor %s %s %d 2".formatted(PRIMARY_NAME, LOOPBACK, primary.port()),
                "sentinel down-after-milliseconds " + PRIMARY_NAME + " 1000",
                "sentinel failover-timeout " + PRIMARY_NAME + " 3000",
                "sentinel parallel-syncs " + PRIMARY_NAME + " 2"));
        if (primary.password() != null) {
            lines.add("sentinel auth-pass " + PRIMARY_NAME + " " + primary.password());
        }
        for (int i = 0; i < 3; i++) {
            sentinels.add(RedisServer.startSentinel(lines));
        }
    }

    private boolean knowsAll(RedisServer sentinel) {
        return sentinel.call("SENTINEL", "SENTINELS", PRIMARY_NAME).size() == sentinels.size() - 1
                && sentinel.call("SENTINEL", "REPLICAS", PRIMARY_NAME).size() == servers.size() - 1;
    }

    private RedisServer primaryAccordingTo(RedisServer sentinel) {
        Object port = sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", PRIMARY_NAME)
                .get(1);
        return servers.stream()
                .filter(server -> Integer.toString(server.port()).equals(port))
                .findFirst()
                .orElseThrow();
    }

    private static List<RedisServer> running(List<RedisServer> servers) {
        return servers.stream().filter(RedisServer::isRunning).toList();
    }
}
