-- Finds when each of up to 100 timers next needs a poll, and in passing forgets old marks and notices eviction.
--
-- Request, beside what lib/shards describes: each timer has `stages`, whose keys are those that the caller listens to,
--   and `ledgers` is the number of ledgers.
-- Reply: the time, and for each timer the span until then, or -1. It is 0 if there is something to sweep, or a damaged
--   key, which the poll then reports.
local format = include('lib/format')
local generations = include('lib/generations')
local schedule = include('lib/schedule')
local shards = include('lib/shards')

local request = cmsgpack.unpack(ARGV[1])
local shard = shards.open(request)
if not shard then return redis.error_reply('UNPREPARED') end

local suspended -- The groups, which are read only if a timer has lanes.

local function nextInLanes(timer)
  if not schedule.hasLanes(timer.keys) then return math.huge end
  suspended = suspended or include('lib/suspensions').read(shard)
  local function accepts(group) return not suspended[group] end
  local place = include('lib/lanes').next(timer.keys, timer.stages, true, shard.now, nil, accepts)[1]
  return place and place.time or math.huge
end

local function untilPoll(timer)
  local keys, firsts = timer.keys, schedule.firsts(timer.keys)
  if (firsts[format.ENDED] or math.huge) <= shard.now then return 0 end
  if redis.call('ZCOUNT', keys.historyEnds, '-inf', shard.now) > 0 then return 0 end
  if not next(timer.stages) then return -1 end
  local time = math.min(
    firsts[format.FIRING] or math.huge,
    schedule.nextClaimAt(firsts),
    schedule.nextGroupAt(keys),
    nextInLanes(timer)
  )
  if time == math.huge or redis.call('HGET', shard.meta, timer.name .. ':suspended') then return -1 end
  return math.max(0, time - shard.now)
end

local spans = {}
for n, timer in ipairs(request.timers) do
  if generations.dropIfEvicted(shard.meta, request.layout, timer.name, timer.keys) then
    return redis.error_reply('UNPREPARED')
  end
  local ok, span = pcall(untilPoll, timer)
  spans[n] = ok and span or 0
end
for ledger = 1, request.ledgers or 0 do
  include('lib/marks').sweep(shard, ledger)
end
return { shards.timeAndWrites(shard), spans }
