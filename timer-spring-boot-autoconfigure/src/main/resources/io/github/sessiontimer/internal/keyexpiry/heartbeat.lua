-- Joins what each instance has heard into one watermark, and finds the gaps that none has heard.
-- KEYS: the timer's watermark, a hash of
--   heard               the time up to which every expiry is in the store, or in a gap;
--   vouched             when an instance that has listened since before then was last alive;
--   gap-from, gap-to    a gap that no listener has been told of;
--   owner, owner-until  the instance that is telling its listeners.
-- ARGV: the instance, or '' if it is leaving; from and to, between which it has stored every expiry, or 0 and 0; the
--   watermark as it last knew it, or 0; the end of the last gap that it has reported, or 0; 1 if it can report
--   a gap now, or 0.
-- Reply: the time, the watermark, the bounds of a gap that this call has found, and those of one that the caller is to
--   report. Without such a gap, both are 0.

local KEY, instance = KEYS[1], ARGV[1]
local from, to, known, reported = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local canReport = instance ~= '' and ARGV[6] == '1'

local GRACE = 3000000 -- An instance that has been silent this long is no longer waited for.
local OWNERSHIP = 10000000

local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]

local function set(field, time) redis.call('HSET', KEY, field, string.format('%.0f', time)) end

local stored = redis.call('HMGET', KEY, 'heard', 'vouched', 'gap-from', 'gap-to', 'owner', 'owner-until')
local heard, vouched = tonumber(stored[1]) or known, tonumber(stored[2]) or 0
local gapFrom, gapTo, owner, ownerUntil = tonumber(stored[3]), tonumber(stored[4]), stored[5], tonumber(stored[6]) or 0

redis.call('HDEL', KEY, '') -- A removal comes first, so that a full Redis lets the rest through.

if gapTo == reported then
  redis.call('HDEL', KEY, 'gap-from', 'gap-to', 'owner', 'owner-until')
  gapFrom, gapTo, ownerUntil = nil, nil, 0
elseif gapTo and gapFrom < reported and reported < gapTo then
  gapFrom = reported -- The gap has grown while its first part was being reported.
  set('gap-from', gapFrom)
end

local foundFrom, foundTo = 0, 0
if from > 0 then
  if heard == 0 then heard = from end
  if from > heard and now - vouched > GRACE then
    foundFrom, foundTo = heard, from
    gapFrom, gapTo, heard = gapFrom or heard, from, from
    set('gap-from', gapFrom)
    set('gap-to', gapTo)
  end
  if from <= heard then
    heard = math.max(heard, to)
    set('heard', heard)
    set('vouched', instance == '' and vouched or now)
  end
end

if not gapTo or not canReport or (owner ~= instance and ownerUntil > now) then
  return { now, heard, foundFrom, foundTo, 0, 0 }
end
redis.call('HSET', KEY, 'owner', instance)
set('owner-until', now + OWNERSHIP)
return { now, heard, foundFrom, foundTo, gapFrom, gapTo }
