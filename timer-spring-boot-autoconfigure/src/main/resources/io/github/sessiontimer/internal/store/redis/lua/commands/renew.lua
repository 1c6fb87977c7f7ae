-- Extends up to 100 leases. An entry that is held under another token is left alone.
--
-- KEYS: the shard's meta, then the timer's keys (see lib/shards).
-- ARGV: the request, then the session ids.
-- Request: `tokens`, one for each session id; `lease`; and `beginning`, which records that the handlers begin now.
-- Reply: the time, and the places, from 0, of the leases that are no longer held.
local records = include('lib/records')
local shards = include('lib/shards')
local timers = include('lib/timers')

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
if timers.check(shard, timer) then return redis.error_reply(timer.damage) end
shards.beginWithRemoval(shard)

local ids, leaseEnds = { unpack(ARGV, 2) }, shard.now + request.lease
local score, leases, lost = shards.digits(leaseEnds), {}, {}
for i, record in ipairs(redis.call('HMGET', timer.keys.records, unpack(ids))) do
  local entry = record and records.decode(record)
  if entry and entry.token == request.tokens[i] then
    table.insert(leases, score)
    table.insert(leases, ids[i])
    if request.beginning then
      entry.begun = true
      redis.call('HSET', timer.keys.records, ids[i], records.encode(entry))
    end
  else
    table.insert(lost, i - 1)
  end
end
if #leases > 0 then redis.call('ZADD', timer.keys.leases, unpack(leases)) end
if timer.ordered then include('lib/turns').renew(shard, timer, request.tokens, leaseEnds) end
return { shard.now, lost }
