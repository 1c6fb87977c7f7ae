-- Counts a list of one timer's sessions, without reading it.
--
-- KEYS: the shard's meta, then the timer's keys (see lib/shards).
-- ARGV: the request, a selection (see lib/selections).
-- Reply: the time, and the count, or -1 if only reading the list can tell.
local indexes = include('lib/indexes')
local selections = include('lib/selections')
local shards = include('lib/shards')
local timers = include('lib/timers')

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
local damage = timers.check(shard, timer) or indexes.findDamage(timer)
if damage then return redis.error_reply(damage) end

return { shard.now, selections.size(request, timer.keys, shard.now) or -1 }
