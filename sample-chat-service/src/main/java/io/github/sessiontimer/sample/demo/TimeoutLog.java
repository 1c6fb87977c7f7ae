package io.github.sessiontimer.sample.demo;

import io.github.sessiontimer.SessionTimeoutEvent;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** The latest timeouts of all instances: who got each, and how late. */
@Component
class TimeoutLog {

    private static final String KEY = "demo:timeouts";
    private static final int KEPT = 60;

    private final StringRedisTemplate redis;
    private final JsonMapper json;
    private final Clock clock;
    private final String instance;

    TimeoutLog(StringRedisTemplate redis, JsonMapper json, Clock clock, @Value("${chat.instance}") String instance) {
        this.redis = redis;
        this.json = json;
        this.clock = clock;
        this.instance = instance;
    }

    record Entry(String chat, String timer, String stage, String instance, Instant at, double lateMillis) {}

    /** A plain listener hears every timer. This one goes first, so that the others' work does not count as lateness. */
    @EventListener
    @Order(Ordered.HIGHEST_PRECEDENCE)
    void add(SessionTimeoutEvent event) {
        if (ImportController.isImported(event)) {
            return; // They would crowd out all others.
        }
        Instant now = clock.instant();
        double lateMillis = Duration.between(event.dueAt(), now).toNanos() / 1e6;
        var entry = new Entry(event.sessionId(), event.timer(), event.stage(), instance, now, lateMillis);
        redis.opsForList().leftPush(KEY, json.writeValueAsString(entry));
        redis.opsForList().trim(KEY, 0, KEPT - 1);
    }

    List<Entry> newestFirst() {
        return redis.opsForList().range(KEY, 0, KEPT - 1).stream()
                .map(entry -> json.readValue(entry, Entry.class))
                .toList();
    }
}
