package io.github.sessiontimer.migration;

import static io.github.sessiontimer.migration.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.migration.Instance.Events;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/** Rolls from the plain recipe to the starter while sessions come and go, and accounts for every timer. */
class RollingDeployTest {

    private static final String OLD = "chat_timeouts";
    private static final String ADOPT = "timers.idle.adopt-from=" + OLD;
    private static final int SESSIONS_PER_PHASE = 800;

    /** One instance behind the load balancer. Both calls return whether they changed anything. */
    private interface Side {

        boolean start(String sessionId, Duration timeout);

        boolean stop(String sessionId);
    }

    private final List<Side> serving = new CopyOnWriteArrayList<>();
    private final AtomicInteger sessions = new AtomicInteger();
    private final Map<String, Long> notBefore = new ConcurrentHashMap<>();
    private final Queue<String> started = new ConcurrentLinkedQueue<>();
    private final Set<String> stopped = ConcurrentHashMap.newKeySet();
    private final Set<String> stoppedInTime = ConcurrentHashMap.newKeySet();
    private final Queue<String> firedByOld = new ConcurrentLinkedQueue<>();
    private final Queue<String> early = new ConcurrentLinkedQueue<>();
    private final Events events = new Events();

    private volatile boolean oldPolls = true;

    @ParameterizedTest(name = "cluster: {0}")
    @ValueSource(booleans = {false, true})
    void everyTimerFiresOnceOrIsStopped(boolean cluster) throws Exception {
        events.handler = event -> {
            if (System.currentTimeMillis() < notBefore.get(event.sessionId())) {
                early.add(event.sessionId());
            }
        };
        ExecutorService threads = Executors.newCachedThreadPool();
        try (RedisTopology redis = cluster ? RedisCluster.start(0) : RedisServer.start()) {
            LettuceConnectionFactory connections = new LettuceConnectionFactory(
                    Instance.configurationOf(redis), LettuceClientConfiguration.defaultConfiguration());
            connections.afterPropertiesSet();
            try {
                roll(redis, new StringRedisTemplate(connections), threads);
            } finally {
                threads.shutdownNow();
                connections.destroy();
            }
        }

        List<String> fired =
                Stream.concat(firedByOld.stream(), events.sessions().stream()).toList();
        Set<String> firedOnce = Set.copyOf(fired);
        assertThat(fired.size()).as("deliveries").isEqualTo(firedOnce.size());
        assertThat(notBefore.keySet().stream().filter(id -> !firedOnce.contains(id) && !stopped.contains(id)))
                .as("lost")
                .isEmpty();
        assertThat(stoppedInTime.stream().filter(firedOnce::contains))
                .as("fired after a stop")
                .isEmpty();
        assertThat(early).isEmpty();
        assertThat(List.of(firedByOld, events.timeouts, stoppedInTime))
                .allSatisfy(some -> assertThat(some).isNotEmpty());
    }

    private void roll(RedisTopology redis, StringRedisTemplate template, ExecutorService threads) throws Exception {
        Side old = recipe(template);
        serving.add(old);
        Future<?> poller = threads.submit(() -> pollAsTheRecipeDoes(template));
        await(load(threads));

        List<Future<?>> traffic = load(threads);
        try (Instance first = new Instance(redis, events, ADOPT)) {
            serving.add(starter(first.timer("idle")));
            await(traffic);
            traffic = load(threads);
            try (Instance second = new Instance(redis, events, ADOPT)) {
                serving.add(starter(second.timer("idle")));
                await(traffic);
                await(load(threads));

                serving.remove(old);
                oldPolls = false;
                poller.get();
                await(load(threads));
                eventually(() -> assertThat(template.hasKey(OLD)).isFalse());
                assertThat(first.timer("idle").count()).isZero();
            }
        }
    }

    private List<Future<?>> load(ExecutorService threads) {
        return IntStream.range(0, 16)
                .<Future<?>>mapToObj(thread -> threads.submit(() -> {
                    for (int i = 0; i < SESSIONS_PER_PHASE / 16; i++) {
                        playSession(sessions.incrementAndGet());
                    }
                }))
                .toList();
    }

    /** Starts a session's timer, and sometimes stops an earlier one's, each on any instance. */
    private void playSession(int number) {
        Random random = new Random(number * 0x9E3779B97F4A7C15L);
        Duration timeout = Duration.ofMillis(random.nextInt(800));
        notBefore.put("s" + number, System.currentTimeMillis() + timeout.toMillis());
        assertThat(anyOf(random).start("s" + number, timeout)).isTrue();
        started.add("s" + number);

        String earlier = started.size() > 200 ? started.poll() : null;
        if (earlier != null && random.nextBoolean() && anyOf(random).stop(earlier)) {
            stopped.add(earlier);
            // Past the deadline, a handler may have begun already, which an old instance's stop cannot tell.
            if (System.currentTimeMillis() < notBefore.get(earlier)) {
                stoppedInTime.add(earlier);
            }
        }
    }

    private Side anyOf(Random random) {
        return serving.get(random.nextInt(serving.size()));
    }

    private static void await(List<Future<?>> traffic) throws Exception {
        for (Future<?> thread : traffic) {
            thread.get();
        }
    }

    private static Side recipe(StringRedisTemplate redis) {
        return new Side() {
            @Override
            public boolean start(String sessionId, Duration timeout) {
                double deadline = (double) (System.currentTimeMillis() + timeout.toMillis());
                return redis.opsForZSet().addIfAbsent(OLD, sessionId, deadline);
            }

            @Override
            public boolean stop(String sessionId) {
                return redis.opsForZSet().remove(OLD, sessionId) == 1;
            }
        };
    }

    private Void pollAsTheRecipeDoes(StringRedisTemplate redis) throws InterruptedException {
        var take = RedisScript.of("""
                local due = redis.call('ZRANGEBYSCORE', KEYS[1], 0, ARGV[1])
                redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[1])
                return due""", List.class);
        while (oldPolls) {
            for (Object id : redis.execute(take, List.of(OLD), Long.toString(System.currentTimeMillis()))) {
                firedByOld.add((String) id);
            }
            Thread.sleep(20);
        }
        return null;
    }

    private static Side starter(SessionTimer timer) {
        return new Side() {
            @Override
            public boolean start(String sessionId, Duration timeout) {
                return timer.start(sessionId, timeout) == StartResult.STARTED;
            }

            @Override
            public boolean stop(String sessionId) {
                return timer.stop(sessionId) != StopResult.NOT_FOUND;
            }
        };
    }
}
