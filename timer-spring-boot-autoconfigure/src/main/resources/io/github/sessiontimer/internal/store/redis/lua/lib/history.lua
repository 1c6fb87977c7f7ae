-- Adds notes to the history of sessions. A history is a header and its notes, each behind its length. The header has
-- `keep-history`, the number of notes, and the place of the latest start among them, which never makes way.
local history = {}

local MAX_NOTES = 50 -- As in HistoryNote.java.
local HEADER, HEADER_LENGTH = '>I7BB', 9
local STARTED = '\7started'

-- Returns the notes without the first, or without the second.
local function without(notes, second)
  local from = second and 3 + struct.unpack('>I2', notes) or 1
  return string.sub(notes, 1, from - 1) .. string.sub(notes, from + 2 + struct.unpack('>I2', notes, from))
end

local function append(stored, added, keep)
  local count, started, notes = 0, 0, ''
  if stored then
    count, started = select(2, struct.unpack(HEADER, stored))
    notes = string.sub(stored, HEADER_LENGTH + 1)
  end
  for _, note in ipairs(added) do
    if string.sub(note, 1, #STARTED) == STARTED then started = count + 1 end
    notes, count = notes .. struct.pack('>I2', #note) .. note, count + 1
    if count > MAX_NOTES then
      notes, count, started = without(notes, started == 1), MAX_NOTES, started > 1 and started - 1 or started
    end
  end
  return struct.pack(HEADER, keep, count, started) .. notes
end

-- Each change is { id, notes, erases }.
function history.write(shard, timer, changes)
  local keys, values, ends = timer.keys, {}, {}
  for _, change in ipairs(changes) do
    if change.erases then
      redis.call('HDEL', keys.history, change.id)
      redis.call('ZREM', keys.historyEnds, change.id)
    end
    if #change.notes > 0 then
      -- A history that cannot be read is begun anew, rather than stopping a script that has written already.
      local ok, value = pcall(append, redis.call('HGET', keys.history, change.id), change.notes, timer.keepHistory)
      values[#values + 1], values[#values + 2] = change.id, ok and value or append(nil, change.notes, timer.keepHistory)
      ends[#ends + 1], ends[#ends + 2] = shard.now + timer.keepHistory, change.id
    end
  end
  if #values > 0 then
    redis.call('HSET', keys.history, unpack(values))
    redis.call('ZADD', keys.historyEnds, unpack(ends))
  end
end

return history
