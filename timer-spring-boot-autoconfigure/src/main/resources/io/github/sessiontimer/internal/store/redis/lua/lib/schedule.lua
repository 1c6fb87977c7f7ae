-- Finds what comes first in a timer's schedule, and among its groups.
local format = include('lib/format')

local schedule = {}

local function firstScore(key, from)
  return tonumber(redis.call('ZRANGE', key, from, '(+inf', 'BYSCORE', 'LIMIT', 0, 1, 'WITHSCORES')[2])
end

-- Returns the earliest time in each band that has members, by the band's start.
function schedule.firsts(keys)
  local firsts, from = {}, '-inf'
  repeat
    local score = firstScore(keys.schedule, from)
    if not score then break end
    local band = math.min(math.max(math.floor(score / format.BAND) * format.BAND, format.ENDED), format.RETRYING)
    firsts[band], from = score - band, band + format.BAND
  until band == format.RETRYING
  return firsts
end

-- Returns when the schedule next has something to claim, or math.huge.
function schedule.nextClaimAt(firsts)
  return math.min(firsts[format.PENDING] or math.huge, firsts[format.RETRYING] or math.huge)
end

-- Returns when the first group has something to claim, or math.huge. It is below 0 if the rotation has members.
function schedule.nextGroupAt(keys, from) return firstScore(keys.groups, from or '-inf') or math.huge end

function schedule.hasLanes(keys) return redis.call('ZLEXCOUNT', keys.index, '[\254', '(\255') > 0 end

return schedule
