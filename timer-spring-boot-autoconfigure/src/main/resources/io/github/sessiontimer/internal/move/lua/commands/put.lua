-- Stores what has been read from the layout that is being left. It does no harm if it comes twice.
--
-- KEYS and request as lib/shards describes, with one timer or one ledger. For a timer the request has `entries`, each
--   { id, write } (lib/writes), and `histories`, each { id, value, endsAt }. For a ledger it has `marks`, each
--   { name, position, endsAt }.
-- Reply: the time.
local entries = include('lib/entries')
local placeholders = include('lib/placeholders')
local saves = include('lib/saves')
local shards = include('lib/shards')
local writes = include('lib/writes')

local request = cmsgpack.unpack(ARGV[1])
local shard, timer = shards.open(request), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
-- The first write is one that a full Redis refuses.
redis.call('HINCRBY', shard.meta, 'writes', 1)
placeholders.make(#request.timers)

if request.entries then
  timer.ids = {}
  for n, entry in ipairs(request.entries) do
    timer.ids[n] = entry.id
  end
  if not entries.read(timer) then return redis.error_reply(shards.findDamage(timer)) end
  saves.begin(timer)
  -- What is there already was read first, and so before any part of it was removed.
  for n, entry in ipairs(request.entries) do
    if not (timer.records[n] or timer.scores[n]) then writes.save(timer, entry.id, entry.write) end
  end
  saves.flush(shard, timer)
end

for _, history in ipairs(request.histories or {}) do
  redis.call('HSETNX', timer.keys.history, history.id, history.value)
  redis.call('ZADD', timer.keys.historyEnds, 'NX', history.endsAt, history.id)
end

for _, mark in ipairs(request.marks or {}) do
  local position = tonumber(redis.call('HGET', KEYS[2], mark.name)) or 0
  if mark.position > position then redis.call('HSET', KEYS[2], mark.name, mark.position) end
  redis.call('ZADD', KEYS[3], 'GT', mark.endsAt, mark.name)
end
return { shard.now }
