package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;

import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.RedisTopology;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A service with a namespace of its own: its configuration, its instances, and the timeouts that they were given. */
final class Service implements AutoCloseable {

    record Heard(String sessionId, String eventId, int attempt, Instant dueAt, Instant at) {}

    final String namespace = "service-" + UUID.randomUUID();

    private final Map<String, String> properties = new HashMap<>();
    private final Map<String, List<Heard>> heard = new ConcurrentHashMap<>();
    private final Deque<Runnable> closers = new ArrayDeque<>();

    private Service(Map<String, String> redis) {
        properties.putAll(redis);
        with("namespace=" + namespace, "command-timeout=20s", "shutdown-timeout=1s", "timeout=1h");
    }

    static Service on(RedisTopology redis) {
        return new Service(redis.properties());
    }

    static Service through(FaultProxy proxy) {
        return new Service(proxy.properties());
    }

    /** Sets {@code session-timer.*} properties, or {@code spring.*} ones, for the instances started from now on. */
    Service with(String... settings) {
        for (String setting : settings) {
            String[] pair = setting.split("=", 2);
            properties.put(pair[0].startsWith("spring.") ? pair[0] : "session-timer." + pair[0], pair[1]);
        }
        return this;
    }

    Instance start() {
        return start(event -> {});
    }

    Instance start(Instance.Handler handler) {
        return keep(new Instance(properties, event -> {
            heard.computeIfAbsent(event.sessionId(), id -> new CopyOnWriteArrayList<>())
                    .add(new Heard(event.sessionId(), event.eventId(), event.attempt(), event.dueAt(), Instant.now()));
            handler.handle(event);
        }));
    }

    Instance startWithoutListener() {
        return keep(new Instance(properties, null));
    }

    /** Starts an {@link InstanceProcess}, and does not wait for it. */
    JavaProcess startProcess() {
        return startProcess(JavaProcess.of(InstanceProcess.class));
    }

    JavaProcess startProcess(JavaProcess.Builder builder) {
        JavaProcess process = builder.jvmOptions(
                        "-XX:+UseSerialGC", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote")
                .properties(properties)
                .start();
        closers.push(process::close);
        return process;
    }

    /** The deliveries to instances in this JVM. */
    List<Heard> heard(String sessionId) {
        return heard.getOrDefault(sessionId, List.of());
    }

    Set<String> sessionsHeard() {
        return heard.keySet();
    }

    Heard awaitTimeout(String sessionId) {
        return await().alias("a timeout of " + sessionId)
                .until(() -> heard(sessionId), deliveries -> !deliveries.isEmpty())
                .get(0);
    }

    /** A key of the first shard, such as {@code meta} or {@code default:due}. */
    String key(String name) {
        return "session-timer:" + namespace + ":{0-552}:" + name;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }

    private Instance keep(Instance instance) {
        closers.push(instance::close);
        return instance;
    }
}
