-- Reads stretches of one timer's schedule and index, with the records of their sessions.
--
-- Request, beside what lib/shards describes: `skip`, `limit`, and `ranges`. A range of the index has the bounds of what
--   lies `before` it and of its own `last` member, and `tieAt`, the place of the tie in its members. A range of the
--   schedule has the scores `from` and `to`, and begins after the member `afterId` of the first if that is given.
--   A range of dead letters or retries may have `dueBefore`. It then begins after some of the members at its
--   front that are due later.
-- Reply: the time, and for each range { its size, its members, their records }. Members of the schedule come with
--   their scores.
local format = include('lib/format')
local shards = include('lib/shards')

local SCANNED_MEMBERS, SCANNED_RECORDS = 2500, 500

local request = cmsgpack.unpack(ARGV[1])
local shard, timer = shards.open(request), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
local damage = shards.findDamage(timer)
if damage then return redis.error_reply(damage) end
local keys = timer.keys

-- Lua's own comparison goes by the server's locale.
local function sortsAfter(text, other)
  for at = 1, math.min(#text, #other) do
    local difference = string.byte(text, at) - string.byte(other, at)
    if difference ~= 0 then return difference > 0 end
  end
  return #text > #other
end

-- Very many timers can share a deadline, so the place among them is found by bisection.
local function firstRank(range)
  local low = redis.call('ZCOUNT', keys.schedule, '-inf', range.from - 1)
  local high = range.afterId and redis.call('ZCOUNT', keys.schedule, '-inf', range.from) or low
  while low < high do
    local middle = math.floor((low + high) / 2)
    if sortsAfter(redis.call('ZRANGE', keys.schedule, middle, middle)[1], range.afterId) then
      high = middle
    else
      low = middle + 1
    end
  end
  return low
end

local function idOf(member, tieAt) return string.sub(member, tieAt + 1 + (string.byte(member, tieAt) or 0)) end

-- Counts the members from this rank on that are due too late, but never the range's last, which tells the caller how
-- far it has got. A dead letter has its deadline in its tie, and a retry in its record.
local function countTooLate(range, first, after)
  local byTie = range.tieAt and string.sub(range.last, range.tieAt - 7, range.tieAt - 7) == 'd'
  local last = math.min(first + (byTie and SCANNED_MEMBERS or SCANNED_RECORDS), after - 1) - 1
  if last < first or (range.tieAt and not byTie) then return 0 end
  local members = redis.call('ZRANGE', byTie and keys.index or keys.schedule, first, last)
  for n, stored in ipairs(byTie and members or redis.call('HMGET', keys.records, unpack(members))) do
    local dueAt = byTie and string.byte(stored, range.tieAt) == 8 and struct.unpack('>I7', stored, range.tieAt + 1)
      or not byTie and stored and format.head(stored)
    if not dueAt or dueAt < range.dueBefore then return n - 1 end
  end
  return #members
end

local function read(range)
  local first = range.tieAt and redis.call('ZLEXCOUNT', keys.index, '-', range.before) or firstRank(range)
  local after = range.tieAt and redis.call('ZLEXCOUNT', keys.index, '-', range.last)
    or redis.call('ZCOUNT', keys.schedule, '-inf', range.to)
  if range.dueBefore then first = first + countTooLate(range, first, after) end
  local from, to = first + request.skip, math.min(first + request.skip + request.limit, after) - 1
  if from > to then return { math.max(0, after - first), {}, {} } end
  local members = range.tieAt and redis.call('ZRANGE', keys.index, from, to)
    or redis.call('ZRANGE', keys.schedule, from, to, 'WITHSCORES')
  local ids = {}
  for n = 1, to - from + 1 do
    ids[n] = range.tieAt and idOf(members[n], range.tieAt) or members[2 * n - 1]
  end
  local records = redis.call('HMGET', keys.records, unpack(ids))
  for n = 1, #ids do
    records[n] = records[n] or ''
  end
  return { after - first, members, records }
end

local stretches = {}
for n, range in ipairs(request.ranges) do
  stretches[n] = read(range)
end
return { shard.now, stretches }
