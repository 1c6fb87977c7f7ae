-- Takes or extends the turn to relay one table's backlog. The turn only saves work: two relays at once do no harm. It
-- is a member of `ended`, scored by its end, which is also how its holder knows it.
--
-- KEYS: the shard's meta, then the default timer's keys (see lib/shards).
-- ARGV: the request, with `table`, `heldUntil` and `span`.
-- Reply: the time, and the end of the turn, or 0 if another instance has it.
local shards = include('lib/shards')

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
shards.beginWithRemoval(shard)

local member = '\255relay ' .. shards.digits(request.table)
local ends = tonumber(redis.call('ZSCORE', timer.keys.ended, member)) or 0
if ends > shard.now and ends ~= request.heldUntil then return { shard.now, 0 } end
redis.call('ZADD', timer.keys.ended, shards.digits(shard.now + request.span), member)
return { shard.now, shard.now + request.span }
