-- Finds up to 100 claims that are held under a token. It changes nothing.
--
-- KEYS: the shard's meta, then the timer's keys (see lib/shards).
-- ARGV: the request, with the `token`, and `from`, a time before which none of its leases ends.
-- Reply: the time, and for each claim { session id, attempt }.
local records = include('lib/records')
local shards = include('lib/shards')
local timers = include('lib/timers')

-- Nothing lists claims by token. But a poll's leases end together, and hardly any other ends between `from` and them.
local MAX_READ, MAX_FOUND = 500, 100

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
if timers.check(shard, timer) then return redis.error_reply(timer.damage) end

local ids =
  redis.call('ZRANGE', timer.keys.leases, shards.digits(request.from), '+inf', 'BYSCORE', 'LIMIT', 0, MAX_READ)
if #ids == 0 then return { shard.now, {} } end

local found = {}
for i, record in ipairs(redis.call('HMGET', timer.keys.records, unpack(ids))) do
  -- Looking for the token's text is much cheaper than decoding.
  local entry = record and string.find(record, request.token, 1, true) and records.decode(record)
  if entry and entry.token == request.token then found[#found + 1] = { ids[i], entry.attempt } end
  if #found == MAX_FOUND then break end
end
return { shard.now, found }
