-- Joins the intervals in which instances have heard a timer's expiries, and finds the gaps in which none has.
-- Times are microseconds since 1970.
--
-- KEYS: the timer's `heard` hash, which has these fields:
--   heard               the time up to which every expiry is in the store, or in a gap
--   vouched             the last heartbeat of an instance that has listened since before `heard`
--   gap-from, gap-to    a gap that no listener has been told of
--   owner, owner-until  the instance that is telling its listeners, and until when the others leave that to it
-- ARGV: the instance's id, or '' if it is shutting down;
--   the start and the end of its heard interval, with a start of 0 if it has none;
--   `heard` as it last saw it, or 0;
--   the end of the last gap that it has reported, or 0;
--   1 if it can report a gap now, else 0.
-- Reply: the time; `heard`; the start and end of a gap that this call has found; the start and end of a gap that the
--   caller is to report. Where there is no such gap, both are 0.
local key, instance = KEYS[1], ARGV[1]
local from, to = tonumber(ARGV[2]), tonumber(ARGV[3])
local lastHeardUntil, reportedUntil = tonumber(ARGV[4]), tonumber(ARGV[5])
local canReport = instance ~= '' and ARGV[6] == '1'

-- Another instance may yet close what looks like a gap, unless it has sent no heartbeat for this long.
local MAX_SILENCE = 3000000
local OWNERSHIP_DURATION = 10000000

local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]

local function setTime(field, time) redis.call('HSET', key, field, string.format('%.0f', time)) end

local stored = redis.call('HMGET', key, 'heard', 'vouched', 'gap-from', 'gap-to', 'owner', 'owner-until')
local heardUntil, vouchedAt = tonumber(stored[1]) or lastHeardUntil, tonumber(stored[2]) or 0
local gapFrom, gapTo = tonumber(stored[3]), tonumber(stored[4])
local owner, ownerUntil = stored[5], tonumber(stored[6]) or 0

-- At maxmemory, a script whose first write is a removal may do anything after it.
redis.call('HDEL', key, '')

-- Forget what the caller has reported.
if gapTo == reportedUntil then
  redis.call('HDEL', key, 'gap-from', 'gap-to', 'owner', 'owner-until')
  gapFrom, gapTo, ownerUntil = nil, nil, 0
elseif gapTo and gapFrom < reportedUntil and reportedUntil < gapTo then
  gapFrom = reportedUntil -- The gap has grown while its first part was being reported.
  setTime('gap-from', gapFrom)
end

-- Join the caller's interval. If it begins after `heard`, the time between the two is a gap.
local foundFrom, foundTo = 0, 0
if from > 0 then
  if heardUntil == 0 then heardUntil = from end
  if from > heardUntil and now - vouchedAt > MAX_SILENCE then
    foundFrom, foundTo = heardUntil, from
    gapFrom, gapTo, heardUntil = gapFrom or heardUntil, from, from
    setTime('gap-from', gapFrom)
    setTime('gap-to', gapTo)
  end
  if from <= heardUntil then
    heardUntil = math.max(heardUntil, to)
    setTime('heard', heardUntil)
    setTime('vouched', instance == '' and vouchedAt or now)
  end
end

-- Give the caller the gap to report, unless another instance is reporting it.
if not gapTo or not canReport or (owner ~= instance and ownerUntil > now) then
  return { now, heardUntil, foundFrom, foundTo, 0, 0 }
end
redis.call('HSET', key, 'owner', instance)
setTime('owner-until', now + OWNERSHIP_DURATION)
return { now, heardUntil, foundFrom, foundTo, gapFrom, gapTo }
