package io.github.sessiontimer.testing;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.ArrayList;
import java.util.List;

/**
 * Compares each timer's index with its records, as docs/storage.md describes the two. It shares no code with the
 * library. One script reads a whole timer, so timers may change meanwhile, but it holds Redis for that long.
 */
public final class IndexAudit {

    private static final String COMPARE = """
            local wanted, differences = {}, {}
            local records = redis.call('HGETALL', KEYS[1])
            for i = 1, #records, 2 do
              local id = records[i]
              local ok, entry = pcall(cmsgpack.unpack, records[i + 1])
              if id ~= '' and id:byte() ~= 255 and ok and type(entry) == 'table' and entry.state ~= 'ended' then
                local letter = entry.state:sub(1, 1)
                local time = (letter == 'r' or letter == 'd') and entry.at or entry.due
                if entry.paused and (letter == 'p' or letter == 'r') then
                  letter, time = 'h', math.max(0, entry.due - entry.paused)
                end
                local member = '\\255' .. letter .. string.format('%016.0f ', time) .. id
                if entry.group then wanted[entry.group .. member] = true end
                if letter == 'h' or (letter == 'r' and entry.parked) then wanted[member] = true end
              end
            end
            for _, member in ipairs(redis.call('ZRANGE', KEYS[2], 0, -1)) do
              if member ~= '' and not wanted[member] then table.insert(differences, 'has the stale ' .. member) end
              wanted[member] = nil
            end
            for member in pairs(wanted) do table.insert(differences, 'lacks ' .. member) end
            return differences
            """;

    private IndexAudit() {}

    /** Returns a line for each member that is stale or missing on this primary. The namespace may be {@code *}. */
    public static List<String> differences(RedisCommands<String, String> redis, String namespace) {
        List<String> differences = new ArrayList<>();
        for (String records : redis.keys("session-timer:" + namespace + ":*:records")) {
            String index = records.replaceFirst("records$", "index");
            List<String> found = redis.eval(COMPARE, ScriptOutputType.MULTI, records, index);
            found.forEach(difference -> differences.add(index + " " + difference));
        }
        return differences;
    }
}
