-- Finds when each of up to 100 timers next needs a poll.
--
-- KEYS: the shard's meta, then the keys of each timer (see lib/shards).
-- ARGV: the request. Its `stages` has a table for each timer, whose keys are the stages that the caller listens to.
-- Reply: the time, and for each timer the span until then, or -1. It is 0 if the timer has runs or something to
--   sweep, and also if a key cannot be read, which the poll then reports.
local listings = include('lib/listings')
local shards = include('lib/shards')

local request = cjson.decode(ARGV[1])
local shard = shards.open(request, KEYS)
if not shard then return redis.error_reply('UNPREPARED') end

local fields = {}
for n, timer in ipairs(request.timers) do
  fields[n] = timer.name .. ':suspended'
end
local suspended, now = redis.call('HMGET', shard.meta, unpack(fields)), shards.digits(shard.now)

local function untilPoll(timer, stages, isSuspended)
  if timer.runs or redis.call('ZCOUNT', timer.keys.ended, '-inf', now) > 0 then return 0 end
  local time = not isSuspended and next(stages) and listings.nextClaimAt(timer.keys, stages)
  return time and math.max(0, time - shard.now) or -1
end

local spans = {}
for n, timer in ipairs(request.timers) do
  local ok, span = pcall(untilPoll, timer, request.stages[n], suspended[n])
  spans[n] = ok and span or 0
end
return { shard.now, spans }
