package io.github.sessiontimer.faults;
// auto
import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.ScriptOutputType;

/** Writes one shard of format 1 by hand. The compatibility tests move what the releases themselves have written. */
record Format1Data(RedisServer redis, String namespace) {

    private static final String PRELUDE = """
            local timer, HOUR = ARGV[2], 3600000000
            local now = redis.call('TIME')[1] * 1000000
            local function key(kind) return ARGV[1] .. timer .. ':' .. kind end
            local function put(id, set, score, record, payload)
              if set then redis.call('ZADD', key(set), score, id) end
              if record then
                redis.call('HSET', key('records'), id, type(record) == 'table' and cmsgpack.pack(record) or record)
              end
              if payload then redis.call('HSET', key('payloads'), id, payload) end
            end
            redis.call('HSET', ARGV[1] .. 'meta', 'layout', '1/1', 'epoch', 'e', '', 'never')
            for _, set in ipairs({ 'due', 'leases', 'dead', 'ended' }) do redis.call('ZADD', key(set), '+inf', '') end
            for _, set in ipairs({ 'queue', 'index' }) do redis.call('ZADD', key(set), 0, '') end
            put('', nil, nil, string.rep('.', 256), string.rep('.', 256))
            """;

    String key(String name) {
        return "session-timer:" + namespace + ":{0-552}:" + name;
    }

    /** The script has {@code now}, {@code key(kind)} and {@code put(id, set, score, record, payload)}. */
    Format1Data run(String timer, String lua) {
        redis.admin().eval(PRELUDE + lua, ScriptOutputType.STATUS, new String[0], key(""), timer);
        return this;
    }

    /** Their ids are {@code plain1} and so on. */
    Format1Data plain(String timer, int count) {
        return run(timer, "for n = 1, %d do put('plain' .. n, 'due', now + HOUR + n) end".formatted(count));
    }

    Format1Data inEveryState(String timer) {
        return run(timer, """
                local due = now + HOUR
                put('in a run', 'due', now - 1)
                redis.call('HSET', ARGV[1] .. 'meta', timer .. ':runs', string.format('t0 1 %.0f %.0f', now, due))
                put('firing', 'leases', due, string.format('!t1 %.0f', now))
                put('retrying', 'leases', due, { state = 'retrying', due = now, at = due, attempt = 1, failures = 1 })
                put('dead', 'dead', now, { state = 'dead', due = now, at = now, attempt = 1, error = string.rep('e', 99) })
                put('paused', nil, nil, { state = 'pending', due = due, paused = now, group = 'g' })
                put('stopped', 'ended', due, { state = 'ended', at = due, stopped = '09223372036854775813' })
                put('large', 'due', due, { state = 'pending', due = due, size = 2000, successor = { due = due, size = 1 } },
                  string.rep('p', 2000))
                put('\\255large', nil, nil, nil, 's')
                put('queued', nil, nil, { state = 'pending', due = due, ticket = 7 })
                put(string.format(' %016.0f %016d queued', due, 7), 'queue', 0)
                put('g\\255h0000003600000000 paused', 'index', 0)
                put('\\255history paused', 'ended', due, string.format('1 %.0f\\n%.0f paused    host \\n', HOUR, now))
                put('\\255adopted firing', 'ended', due, '3')
                put('\\255expired beacon', 'ended', due, '4')
                put('\\255outbox 1 2', 'ended', 8e15 + 1)
                redis.call('HSET', ARGV[1] .. 'meta', timer .. ':suspended', now, 'tickets', 7)
                """);
    }
}
