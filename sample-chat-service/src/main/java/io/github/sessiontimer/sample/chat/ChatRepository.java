package io.github.sessiontimer.sample.chat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.json.JsonMapper;

/** Keeps each chat as one JSON value in Redis, so that any instance serves any chat. */
@Repository
class ChatRepository {

    private static final Duration KEEP_CLOSED = Duration.ofDays(1);
    private static final RedisScript<Boolean> COMPARE_AND_SET =
            RedisScript.of(new ClassPathResource("compare-and-set.lua"), Boolean.class);

    /** Not the application's mapper, whose limit on a request's size is too small for a whole chat. */
    private static final JsonMapper JSON = JsonMapper.shared();

    private final StringRedisTemplate redis;

    ChatRepository(StringRedisTemplate redis) {
        this.redis = redis;
    }

    Optional<Chat> find(String id) {
        return Optional.ofNullable(redis.opsForValue().get(key(id))).map(ChatRepository::parse);
    }

    /** Changes a chat atomically: if someone else writes first, the change is made again on what they wrote. */
    Chat update(String id, UnaryOperator<Chat> change) {
        while (true) {
            String stored = redis.opsForValue().get(key(id));
            Chat before = stored == null ? Chat.EMPTY : parse(stored);
            Chat after = change.apply(before);
            if (after.equals(before) || compareAndSet(id, stored, after)) {
                return after;
            }
        }
    }

    boolean compareAndSet(String id, @Nullable String expected, Chat chat) {
        long expiry = chat.state() == Chat.State.CLOSED ? KEEP_CLOSED.toSeconds() : 0;
        return Boolean.TRUE.equals(redis.execute(
                COMPARE_AND_SET,
                List.of(key(id)),
                expected == null ? "" : expected,
                JSON.writeValueAsString(chat),
                Long.toString(expiry)));
    }

    private static Chat parse(String stored) {
        return JSON.readValue(stored, Chat.class);
    }

    private static String key(String id) {
        return "chat:" + id;
    }
}
