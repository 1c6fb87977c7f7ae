-- Forgets what has been remembered long enough.
local format = include('lib/format')

local sweeps = {}

local LIMIT = 200

-- An entry that has members of the index or attachments is left to the model, by way of `obstacles`.
-- Returns whether there may be more.
function sweeps.entries(shard, timer, obstacles)
  local keys, swept = timer.keys, {}
  local ids = redis.call('ZRANGE', keys.schedule, '-inf', format.ENDED + shard.now, 'BYSCORE', 'LIMIT', 0, LIMIT)
  for n, record in ipairs(#ids > 0 and redis.call('HMGET', keys.records, unpack(ids)) or {}) do
    local kind = record and string.byte(record) or format.OVER
    table.insert((kind == format.NUMBERS or kind == format.OVER) and swept or obstacles, ids[n])
  end
  if #swept > 0 then
    redis.call('ZREM', keys.schedule, unpack(swept))
    redis.call('HDEL', keys.records, unpack(swept))
  end
  return #ids == LIMIT
end

function sweeps.histories(shard, timer)
  local ids = redis.call('ZRANGE', timer.keys.historyEnds, '-inf', shard.now, 'BYSCORE', 'LIMIT', 0, LIMIT)
  if #ids > 0 then
    redis.call('ZREM', timer.keys.historyEnds, unpack(ids))
    redis.call('HDEL', timer.keys.history, unpack(ids))
  end
  return #ids == LIMIT
end

return sweeps
