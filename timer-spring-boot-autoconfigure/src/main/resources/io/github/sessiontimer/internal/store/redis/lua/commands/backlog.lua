-- Counts what is due in each group of one timer, in the order of their names. It reads one member for each group and
-- letter, however large the group is.
--
-- Request, beside what lib/shards describes: `from`, as the last reply gave it. It is empty at first.
-- Reply: the time; where to go on, or nothing at the end; and { group, letter, how many are due, the earliest time }
--   for each letter that has any. The schedule is counted under the empty group, without a letter.
local format = include('lib/format')
local schedule = include('lib/schedule')
local shards = include('lib/shards')

local MAX_READS = 100
local WAITS = { p = true, r = true, [format.QUEUED] = true, [format.QUEUED_RETRY] = true }

local request = cmsgpack.unpack(ARGV[1])
local shard, timer = shards.open(request), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
local damage = shards.findDamage(timer)
if damage then return redis.error_reply(damage) end
local keys, now, from, found = timer.keys, shard.now, request.from, {}

if from == '' then
  local due = redis.call('ZCOUNT', keys.schedule, format.PENDING, format.PENDING + now)
    + redis.call('ZCOUNT', keys.schedule, format.RETRYING, format.RETRYING + now)
  if due > 0 then found[1] = { '', '', due, schedule.nextClaimAt(schedule.firsts(keys)) } end
end

for _ = 1, MAX_READS do
  local member = redis.call('ZRANGE', keys.index, '(' .. from, '+', 'BYLEX', 'LIMIT', 0, 1)[1]
  if not member then return { now, '', found } end
  local groupEnd = string.find(member, '\255', 1, true)
  if string.find(member, '^[\253\254]') then
    from = '\255' -- Past the stages' lists and the lanes, which have each timer a second time.
  elseif not groupEnd or #member < groupEnd + 8 or string.byte(member, groupEnd + 2) == 255 then
    from = member -- It is damaged.
  else
    local prefix, letter, time = string.sub(member, 1, groupEnd + 1), struct.unpack('>c1I7', member, groupEnd + 1)
    if WAITS[letter] and time <= now then
      local due = redis.call('ZLEXCOUNT', keys.index, '[' .. prefix, '(' .. prefix .. struct.pack('>I7', now + 1))
      found[#found + 1] = { string.sub(member, 1, groupEnd - 1), letter, due, time }
    end
    from = prefix .. '\255'
  end
end
return { now, from, found }
