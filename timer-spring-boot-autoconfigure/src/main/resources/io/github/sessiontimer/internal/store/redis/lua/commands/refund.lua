-- Brings the next claim of a timer with `max-rate` forward, to make up for claims that went to no handler.
--
-- Request, beside what lib/shards describes: the `span` that those claims have used.    Reply: the time.
local shards = include('lib/shards')

local request = cmsgpack.unpack(ARGV[1])
local shard, field = shards.open(request), request.timers[1].name .. ':paced'
if not shard then return redis.error_reply('UNPREPARED') end
shards.beginWithRemoval(shard)

local pacedUntil = tonumber(redis.call('HGET', shard.meta, field))
if pacedUntil then redis.call('HSET', shard.meta, field, pacedUntil - request.span) end
return { shard.now }
