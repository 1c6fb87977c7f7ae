package io.github.sessiontimer.benchmarks;

import io.lettuce.core.api.sync.RedisCommands;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads what a Redis holds, whatever wrote it. It blocks the server meanwhile, so it is for the end of a run. */
public final class RedisContents {

    private RedisContents() {}

    /** Returns every key with its members or fields. A string has none. */
    public static Map<String, Collection<String>> namesByKey(RedisCommands<String, String> redis) {
        Map<String, Collection<String>> names = new TreeMap<>();
        for (String key : redis.keys("*")) {
            names.put(
                    key,
                    switch (redis.type(key)) {
                        case "zset" -> redis.zrange(key, 0, -1);
                        case "hash" -> redis.hkeys(key);
                        case "set" -> redis.smembers(key);
                        case "list" -> redis.lrange(key, 0, -1);
                        default -> List.of();
                    });
        }
        return names;
    }
}
