package io.github.sessiontimer.faults;

import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.RestoreArgs;
import io.lettuce.core.ScriptOutputType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * All that a server holds.
 *
 * @param lines one for each member and field, apart from those of {@code meta} that differ from run to run
 */
record RedisContents(Set<String> lines, Map<String, byte[]> dumps) {

    private static final String LINES = """
            local lines = {}
            local passing = { epoch = 1, writes = 1, mover = 1, generation = 1, ancestors = 1, server = 1, ['written-at'] = 1 }
            for _, key in ipairs(redis.call('KEYS', '*')) do
              local isHash = redis.call('TYPE', key).ok == 'hash'
              local all = isHash and redis.call('HGETALL', key) or redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
              for n = 1, #all, 2 do
                local line = string.gsub(key .. ' ' .. all[n] .. ' ' .. all[n + 1], '[^ -~]', string.byte)
                if not passing[all[n]] then table.insert(lines, line) end
              end
            end
            return lines
            """;

    static RedisContents of(RedisServer redis) {
        List<String> lines = redis.admin().eval(LINES, ScriptOutputType.MULTI);
        return new RedisContents(
                new TreeSet<>(lines),
                redis.admin().keys("*").stream().collect(Collectors.toMap(key -> key, redis.admin()::dump)));
    }

    void restoreTo(RedisServer redis) {
        redis.admin().flushall();
        dumps.forEach((key, dump) -> redis.admin().restore(key, dump, new RestoreArgs()));
    }
}
