-- Suspends or resumes the claims of one timer.
--
-- KEYS: the shard's meta, then the timer's keys (see lib/shards).
-- ARGV: the request, with `suspended`, and `notAfter`, the time at which its caller gives up.    Reply: the time.
local shards = include('lib/shards')

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
if shard.now > request.notAfter then return redis.error_reply('EXPIRED The call reached Redis too late.') end
shards.beginWithRemoval(shard)

if request.suspended then
  redis.call('HSET', shard.meta, timer.name .. ':suspended', shards.digits(shard.now))
else
  redis.call('HDEL', shard.meta, timer.name .. ':suspended')
  timer.wakeAt = shard.now
end

shards.finishWrite(shard)
return { shard.now }
