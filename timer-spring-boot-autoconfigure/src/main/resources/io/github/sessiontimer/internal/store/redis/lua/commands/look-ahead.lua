-- Finds when each of up to 100 timers next needs a poll.
--
-- KEYS: the shard's meta, then the keys of each timer (see lib/shards).
-- ARGV: the request. Its `stages` has a table for each timer, whose keys are the stages that the caller listens to.
-- Reply: the time, and for each timer the span until then, or -1. It is 0 if there is something to sweep, or a damaged
--   key, which the poll then reports. Then the places, from 0, of the timers whose index needs commands/mend.
local indexStatus = include('lib/index-status')
local listings = include('lib/listings')
local shards = include('lib/shards')
local timers = include('lib/timers')

local request = cjson.decode(ARGV[1])
local shard = shards.open(request, KEYS)
if not shard then return redis.error_reply('UNPREPARED') end

local fields = { indexStatus.FIELD }
for n, timer in ipairs(request.timers) do
  fields[2 * n], fields[2 * n + 1] = timer.name .. ':suspended', timer.name .. ':mended'
end
local meta, now = redis.call('HMGET', shard.meta, unpack(fields)), shards.digits(shard.now)

local function untilPoll(timer, n)
  local stages, isSuspended = request.stages[n], meta[2 * n]
  if redis.call('ZCOUNT', timer.keys.ended, '-inf', now) > 0 then return 0 end
  local time = not isSuspended and next(stages) and listings.nextClaimAt(timer.keys, stages)
  return time and math.max(0, time - shard.now) or -1
end

local spans, unsound = timers.readAll(shard, untilPoll), {}
for n, timer in ipairs(request.timers) do
  if timer.damage then spans[n] = 0 end
  if not indexStatus.isSound(meta[1], meta[2 * n + 1], shard.now) then unsound[#unsound + 1] = n - 1 end
end
return { shard.now, spans, unsound }
