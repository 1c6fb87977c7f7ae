-- What every command does with its shard: read the clock and the `meta` hash, and name the keys.
--
-- KEYS: the shard's meta, seven for each timer, and two for each ledger of marks. Keys.java has their order.
-- ARGV: the request, a MessagePack map with `layout` and `timers`. Each timer has a `name`. A request that writes also
--   has `channel` and `shard`, for hints. All times are microseconds.
--   `seenGeneration` and `seenWrites` are what the instance has last seen of the shard (lib/generations).
--   A clock that is earlier than `notBefore` has been set back, so the request's other times are wrong.
--   A second argument says that the shard has not answered over this connection before.
local shards = { KEYS_PER_TIMER = 7 }

-- stylua: ignore
local TYPES = {
  schedule = 'zset', records = 'hash', index = 'zset', groups = 'zset', attachments = 'hash', history = 'hash',
  historyEnds = 'zset',
}

function shards.keysOf(place)
  local schedule, records, index, groups, attachments, history, historyEnds =
    unpack(KEYS, shards.KEYS_PER_TIMER * (place - 1) + 2, shards.KEYS_PER_TIMER * place + 1)
  -- stylua: ignore
  return {
    schedule = schedule, records = records, index = index, groups = groups, attachments = attachments,
    history = history, historyEnds = historyEnds,
  }
end

-- Returns the shard, or nil if it must be prepared first. Gives each timer its `keys`.
function shards.open(request)
  local clock = redis.pcall('TIME')
  local meta = redis.pcall('HMGET', KEYS[1], 'layout', 'epoch', 'reserved', 'generation', 'writes')
  -- An error has no layout either. After any error here, commands/prepare says what is wrong.
  if clock.err or meta[1] ~= request.layout then return nil end
  local now = clock[1] * 1000000 + clock[2]
  if now < (request.notBefore or 0) then return nil end
  local generation, writes = meta[4], tonumber(meta[5]) or 0
  if request.seenGeneration and (generation ~= request.seenGeneration or writes < request.seenWrites) then
    return nil
  end
  if ARGV[2] and include('lib/generations').hasServerChanged(KEYS[1]) then return nil end
  for place, timer in ipairs(request.timers) do
    timer.keys = shards.keysOf(place)
  end
  -- stylua: ignore
  return {
    request = request, meta = KEYS[1], epoch = meta[2], reserved = meta[3], generation = generation, writes = writes,
    now = now,
  }
end

-- Returns an error if the key has the wrong type. That must be known before the first write, as nothing rolls back.
function shards.findWrongType(key, wanted)
  local found = redis.call('TYPE', key).ok
  if found ~= wanted and found ~= 'none' then
    return string.format('WRONGTYPE The key %s holds a %s, not a %s. Rename or delete it.', key, found, wanted)
  end
end

function shards.findDamage(timer)
  for kind, wanted in pairs(TYPES) do
    local damage = shards.findWrongType(timer.keys[kind], wanted)
    if damage then return damage end
  end
end

-- At maxmemory, a script whose first write is a removal may do anything after it. On a replica, this is what fails.
function shards.beginWithRemoval(shard) redis.call('HDEL', shard.meta, '-') end

-- Counts this script as a write, once. Returns an error if Redis refuses that.
function shards.countWrite(shard)
  if shard.isCounted then return end
  local result = redis.pcall('HSET', shard.meta, 'writes', shard.writes + 1, 'written-at', shard.now)
  if type(result) == 'table' then return result.err end
  shard.writes, shard.isCounted = shard.writes + 1, true
end

-- A reply may begin with this in place of the time, so that the instance sees the count of writes.
function shards.timeAndWrites(shard) return { shard.now, shard.writes } end

-- WAIT covers only what its own connection wrote, so a call that replicas must confirm always writes.
function shards.finishWrite(shard)
  if shard.hasChanged then shards.countWrite(shard) end
  if shard.request.confirm and not shard.isCounted then redis.call('HINCRBY', shard.meta, 'writes', 0) end
end

return shards
