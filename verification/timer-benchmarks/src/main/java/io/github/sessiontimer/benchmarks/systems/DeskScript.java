package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.benchmarks.subject.Subject;
import java.util.List;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/** A {@link DeskRecipe} whose three commands are one script, so a message is atomic and takes one round trip. */
public final class DeskScript {

    private static final RedisScript<Long> MESSAGE = RedisScript.of("""
            redis.call('ZREM', KEYS[1], ARGV[1])
            local added = redis.call('ZADD', KEYS[2], 'NX', ARGV[2], ARGV[1])
            redis.call('HSET', KEYS[3], ARGV[1], ARGV[3])
            return added
            """, Long.class);

    private DeskScript() {}

    public static void main(String[] args) {
        Subject.serve(deliveryLog -> new DeskRecipe(deliveryLog, DeskScript::send));
    }

    private static boolean send(StringRedisTemplate redis, DeskRecipe.Message message) {
        Long added = redis.execute(
                MESSAGE,
                List.of(message.stopped(), message.started(), DeskRecipe.CHATS),
                message.sessionId(),
                Long.toString(message.deadlineMillis()),
                message.value());
        return Long.valueOf(1).equals(added);
    }
}
