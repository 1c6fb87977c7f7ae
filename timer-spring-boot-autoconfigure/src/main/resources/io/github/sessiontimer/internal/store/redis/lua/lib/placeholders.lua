-- With a placeholder no key is ever missing, which a slot's migration would answer with TRYAGAIN or an abort.
local shards = include('lib/shards')

-- A hash with a long value is never packed into a list, in which each lookup would scan all the records.
local placeholders = { FILLER = string.rep('.', 256) }

-- Makes them in the keys of so many timers, and of the ledgers that follow. A key of the wrong type is passed over
-- here, and reported by the calls that need it.
function placeholders.make(timers)
  for place = 1, timers do
    local keys = shards.keysOf(place)
    redis.pcall('ZADD', keys.schedule, 'NX', '+inf', '')
    redis.pcall('ZADD', keys.historyEnds, 'NX', '+inf', '')
    redis.pcall('ZADD', keys.groups, 'NX', '+inf', '')
    redis.pcall('ZADD', keys.index, 'NX', 0, '')
    for _, key in ipairs({ keys.records, keys.attachments, keys.history }) do
      redis.pcall('HSETNX', key, '', placeholders.FILLER)
    end
  end
  for first = shards.KEYS_PER_TIMER * timers + 2, #KEYS, 2 do
    redis.pcall('HSETNX', KEYS[first], '', placeholders.FILLER)
    redis.pcall('ZADD', KEYS[first + 1], 'NX', '+inf', '')
  end
end

return placeholders
