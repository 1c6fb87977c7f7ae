-- Brings the next claim of a timer with `max-rate` forward, to make up for claims that went to no handler.
--
-- KEYS: the shard's meta, then the timer's keys (see lib/shards).
-- ARGV: the request, with the `span` that those claims have used.    Reply: the time.
local shards = include('lib/shards')

local request = cjson.decode(ARGV[1])
local shard, pacedField = shards.open(request, KEYS), request.timers[1].name .. ':paced'
if not shard then return redis.error_reply('UNPREPARED') end
shards.beginWithRemoval(shard)

local pacedUntil = tonumber(redis.call('HGET', shard.meta, pacedField))
if pacedUntil then redis.call('HSET', shard.meta, pacedField, shards.digits(pacedUntil - request.span)) end
return { shard.now }
