package io.github.sessiontimer.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.sessiontimer.testing.CommandProxy;
import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.Base16;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Puts a real Redis on a test's clock, so that both stores can be held to the same microsecond without a sleep. Every
 * script that passes through gets the time as a last argument, and an opening that answers {@code TIME} with it. The
 * script itself runs unchanged.
 */
final class ClockProxy implements AutoCloseable {

    private static final String OPENING = """
            local seconds, micros = string.match(table.remove(ARGV), '(%d+) (%d+)')
            local function onTestClock(run)
              return function(command, ...)
                if command == 'TIME' then return { seconds, micros } end
                return run(command, ...)
              end
            end
            local redis =
              setmetatable({ call = onTestClock(redis.call), pcall = onTestClock(redis.pcall) }, { __index = redis })
            """;

    /** From a script's digest to its digest with the opening. */
    private static final Map<String, String> DIGESTS = new ConcurrentHashMap<>();

    private static final String UNKNOWN_DIGEST = "0".repeat(40);

    private final InstantSource clock;
    private final CommandProxy proxy;

    ClockProxy(RedisURI target, InstantSource clock) {
        this.clock = clock;
        this.proxy = new CommandProxy(target, this::onClock);
    }

    RedisURI uri() {
        return proxy.uri();
    }

    private List<String> onClock(List<String> command) {
        if (command.get(0).equals("EVAL")) {
            String source = OPENING + command.get(1);
            DIGESTS.put(digest(command.set(1, source)), digest(source));
        } else if (command.get(0).equals("EVALSHA")) {
            command.set(1, DIGESTS.getOrDefault(command.get(1), UNKNOWN_DIGEST));
        } else {
            return command;
        }
        Instant now = clock.instant();
        command.add(now.getEpochSecond() + " " + now.getNano() / 1000);
        return command;
    }

    private static String digest(String source) {
        return Base16.digest(source.getBytes(ISO_8859_1));
    }

    @Override
    public void close() {
        proxy.close();
    }
}
