package io.github.sessiontimer.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.sync.RedisCommands;
import java.util.ArrayList;
import java.util.List;

/** Looks for what Redis holds beyond the fixed keys and their placeholders. */
final class Leftovers {

    private static final String FIXED_FIELDS =
            "layout|epoch|writes|written-at|generation|ancestors|server|declared|.*:(prepared|paced|turn|turn-ends)";

    private Leftovers() {}

    static List<String> in(RedisCommands<String, String> redis, String namespace) {
        List<String> keys = redis.keys("session-timer:" + namespace + ":*");
        assertThat(keys).isNotEmpty();
        List<String> found = new ArrayList<>();
        for (String key : keys) {
            List<String> members = redis.type(key).equals("zset") ? redis.zrange(key, 0, -1) : redis.hkeys(key);
            members.stream()
                    .filter(member -> key.endsWith(":meta") ? !member.matches(FIXED_FIELDS) : !member.isEmpty())
                    .forEach(member -> found.add(key + " " + member));
        }
        return found;
    }
}
