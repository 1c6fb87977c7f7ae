-- Counts the entries of up to 100 timers. What is not in the schedule is in the index, under the empty group.
--
-- Reply: the time, and for each timer either an error as text, or a list: pending, firing, dead, backlog, the age of
--   the oldest that is due in no suspended group, 1 if delivery is suspended, paused, and the age of a suspended
--   group's oldest if that is older still.
local format = include('lib/format')
local schedule = include('lib/schedule')
local shards = include('lib/shards')
local suspensions = include('lib/suspensions')

local request = cmsgpack.unpack(ARGV[1])
local shard = shards.open(request)
if not shard then return redis.error_reply('UNPREPARED') end
local now, LAST = shard.now, format.BAND - 1
local suspendedGroups = suspensions.read(shard)

local function scheduled(keys, band, last) return redis.call('ZCOUNT', keys.schedule, band, band + last) end

local function boundsOf(letter, last) return '[\255' .. letter, '(\255' .. letter .. struct.pack('>I7', last + 1) end

local function listed(keys, letter, last) return redis.call('ZLEXCOUNT', keys.index, boundsOf(letter, last)) end

local function pending(keys, last)
  return scheduled(keys, format.PENDING, last) + listed(keys, 'p', last) + listed(keys, format.QUEUED, last)
end

local function earliestListed(keys, letter)
  local from, to = boundsOf(letter, now)
  local member = redis.call('ZRANGE', keys.index, from, to, 'BYLEX', 'LIMIT', 0, 1)[1]
  return member and struct.unpack('>xxI7', member) or now
end

-- Returns when the oldest timeout fell due, and the same without those of suspended groups. An ordered timer's retry
-- is in the schedule, and always counts, as it holds up all others.
local function earliestDue(keys)
  local firsts = schedule.firsts(keys)
  local others = math.min(now, schedule.nextClaimAt(firsts), firsts[format.FIRING] or now)
  local queued = math.min(earliestListed(keys, format.QUEUED), earliestListed(keys, format.QUEUED_RETRY))
  local waiting, retrying = earliestListed(keys, 'p'), earliestListed(keys, 'r')
  local all = math.min(others, queued, waiting, retrying)
  if not next(suspendedGroups) then return all, all end
  local unsuspended = include('lib/unsuspended')
  others = unsuspended.earliestQueued(keys, suspendedGroups, queued, others, now)
  others = unsuspended.earliestListed(keys, suspendedGroups, 'p', waiting, others)
  return all, unsuspended.earliestListed(keys, suspendedGroups, 'r', retrying, others)
end

local function count(timer)
  local keys = timer.keys
  local earliestOfAll, earliest = earliestDue(keys)
  local retrying = scheduled(keys, format.RETRYING, LAST)
    + listed(keys, 'r', LAST)
    + listed(keys, format.QUEUED_RETRY, LAST)
  return {
    pending(keys, LAST),
    scheduled(keys, format.FIRING, LAST) + retrying,
    listed(keys, 'd', LAST),
    pending(keys, now),
    now - earliest,
    redis.call('HGET', shard.meta, timer.name .. ':suspended') and 1 or 0,
    listed(keys, 'h', LAST),
    earliestOfAll < earliest and now - earliestOfAll or 0,
  }
end

local counts = {}
for n, timer in ipairs(request.timers) do
  counts[n] = shards.findDamage(timer) or count(timer)
end
return { now, counts }
