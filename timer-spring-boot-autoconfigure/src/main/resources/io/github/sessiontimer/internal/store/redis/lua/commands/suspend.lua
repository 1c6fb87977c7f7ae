-- Suspends or resumes the claims of one timer.
--
-- Request, beside what lib/shards describes: `suspended`, and `notAfter`, from when the caller no longer waits.
-- Reply: the time.
local shards = include('lib/shards')

local request = cmsgpack.unpack(ARGV[1])
local shard, name = shards.open(request), request.timers[1].name
if not shard or shard.now > request.notAfter then return redis.error_reply('UNPREPARED') end
shards.beginWithRemoval(shard)

if request.suspended then
  redis.call('HSETNX', shard.meta, name .. ':suspended', shard.now)
elseif redis.call('HDEL', shard.meta, name .. ':suspended') == 1 then
  redis.pcall('PUBLISH', request.channel, string.format('%s %d 0', name, request.shard))
end
shards.countWrite(shard)
return { shards.timeAndWrites(shard) }
