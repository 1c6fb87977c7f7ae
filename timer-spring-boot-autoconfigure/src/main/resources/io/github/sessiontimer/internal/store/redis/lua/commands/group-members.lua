-- Finds the first sessions of a group, in whatever state. It repairs the stale members that it meets, so that a caller
-- who stops these sessions and asks again always gets further.
--
-- KEYS: the shard's meta, then the timer's keys (see lib/shards).    ARGV: the request, with `group` and `limit`.
-- Reply: the time, the session ids, and 1 if the group has no others.
local indexes = include('lib/indexes')
local shards = include('lib/shards')
local timers = include('lib/timers')

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
local damage = timers.check(shard, timer) or indexes.findDamage(timer)
if damage then return redis.error_reply(damage) end
shards.beginWithRemoval(shard)

local from, to = indexes.ofGroup(request.group)
local members, ids = redis.call('ZRANGE', timer.keys.index, from, to, 'BYLEX', 'LIMIT', 0, request.limit), {}
for id, entry in pairs(indexes.repair(shard, timer, members)) do
  if entry.group == request.group then ids[#ids + 1] = id end
end
return { shard.now, ids, #members < request.limit and 1 or 0 }
