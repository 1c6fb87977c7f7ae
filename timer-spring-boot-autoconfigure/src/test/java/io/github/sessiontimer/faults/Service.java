package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.contract.StoredEntries;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.io.support.SpringFactoriesLoader;
import org.springframework.core.io.support.SpringFactoriesLoader.FailureHandler;

/** A service with a namespace of its own: its configuration, its instances, and the timeouts that they were given. */
final class Service implements AutoCloseable {

    record Heard(String sessionId, String eventId, int attempt, Instant dueAt, Instant at) {}

    record Analysis(String problem, String fix) {}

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

    static Service at(Map<String, String> redisProperties) {
        return new Service(redisProperties);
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
            Heard delivery =
                    new Heard(event.sessionId(), event.eventId(), event.attempt(), event.dueAt(), Instant.now());
            // In one step, so that a test which sees the session also sees its delivery.
            heard.merge(
                    event.sessionId(),
                    List.of(delivery),
                    (earlier, latest) ->
                            Stream.concat(earlier.stream(), latest.stream()).toList());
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

    /** Starts an instance, and sees that of twenty timers exactly those fire that were not stopped. */
    void assertStartsStopsAndFires() {
        SessionTimerService timers = start().timers();
        for (int n = 0; n < 10; n++) {
            timers.start("answered" + n);
            timers.start("idle" + n, Duration.ofMillis(50));
            assertThat(timers.stop("answered" + n)).isEqualTo(StopResult.STOPPED);
        }
        await().until(() -> sessionsHeard().size() == 10);
        assertThat(sessionsHeard()).allMatch(id -> id.startsWith("idle"));
        assertThat(timers.count()).isZero();
    }

    /** Starts an instance that must fail, and returns what Spring Boot would print about that. */
    Analysis startUpFailure() {
        Throwable failure = catchThrowable(this::start);
        assertThat(failure).as("the failure of start-up").isNotNull();
        return SpringFactoriesLoader.forDefaultResourceLocation()
                .load(FailureAnalyzer.class, FailureHandler.handleMessage((message, needsArguments) -> {}))
                .stream()
                .filter(analyzer -> analyzer.getClass().getName().startsWith("io.github.sessiontimer."))
                .map(analyzer -> analyzer.analyze(failure))
                .filter(Objects::nonNull)
                .map(analysis -> new Analysis(analysis.getDescription(), analysis.getAction()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Start-up failed without an analysis", failure));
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

    /** A key of the first shard, such as {@code meta} or {@code default:schedule}. */
    String key(String name) {
        String layout = name.equals("meta") ? "" : "of-" + properties.getOrDefault("session-timer.shards", "1") + ":";
        return "session-timer:" + namespace + ":{0-552}:" + layout + name;
    }

    /** Reads what one server holds of the default timer. */
    StoredEntries storedOn(RedisServer server) {
        return StoredEntries.of(server.uri(), namespace, "default");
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
