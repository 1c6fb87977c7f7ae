-- Counts the entries of up to 100 timers. What is not in the schedule is in the index, under the empty group.
--
-- Reply: the time, and for each timer either an error as text, or a list: pending, firing, dead, backlog, the age of
--   the oldest that is due, 1 if delivery is suspended, and paused.
local format = include('lib/format')
local schedule = include('lib/schedule')
local shards = include('lib/shards')

local request = cmsgpack.unpack(ARGV[1])
local shard = shards.open(request)
if not shard then return redis.error_reply('UNPREPARED') end
local now, LAST = shard.now, format.BAND - 1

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

local function count(timer)
  local keys, firsts = timer.keys, schedule.firsts(timer.keys)
  local earliest = math.min(schedule.nextClaimAt(firsts), firsts[format.FIRING] or now)
  for _, letter in ipairs({ 'p', 'r', format.QUEUED, format.QUEUED_RETRY }) do
    earliest = math.min(earliest, earliestListed(keys, letter))
  end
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
  }
end

local counts = {}
for n, timer in ipairs(request.timers) do
  counts[n] = shards.findDamage(timer) or count(timer)
end
return { now, counts }
