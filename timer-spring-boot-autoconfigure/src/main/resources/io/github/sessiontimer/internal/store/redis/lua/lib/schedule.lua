-- Finds what comes first in a timer's schedule, and in the lanes of its index.
local format = include('lib/format')

local schedule = {}

local PADDING = string.rep('\0', 14) -- A member that is cut short must not stop the script.

-- Returns the earliest time in each band that has members, by the band's start.
function schedule.firsts(keys)
  local firsts, from = {}, '-inf'
  repeat
    local score =
      tonumber(redis.call('ZRANGE', keys.schedule, from, '(+inf', 'BYSCORE', 'LIMIT', 0, 1, 'WITHSCORES')[2])
    if not score then break end
    local band = math.min(math.max(math.floor(score / format.BAND) * format.BAND, format.ENDED), format.RETRYING)
    firsts[band], from = score - band, band + format.BAND
  until band == format.RETRYING
  return firsts
end

-- A lane's member is this, a time, a ticket, and what follows the group in the countdown's other members.
function schedule.lanePrefix(name) return '\254' .. name .. '\255' end

local function addFirstOf(firsts, keys, name, ofSuspects)
  local prefix = schedule.lanePrefix(name)
  local member = redis.call('ZRANGE', keys.index, '[' .. prefix, '(' .. prefix .. '\255', 'BYLEX', 'LIMIT', 0, 1)[1]
  if not member then return end
  local time, ticket = struct.unpack('>I7I7', member .. PADDING, #prefix + 1)
  firsts[#firsts + 1] = { name = name, ofSuspects = ofSuspects, time = time, ticket = ticket }
end

-- Returns the first place in each lane of these stages, the earliest first. See LanePlace.java.
function schedule.laneFirsts(keys, stages, withSuspects)
  local firsts = {}
  if not next(stages) or redis.call('ZLEXCOUNT', keys.index, '[\254', '(\255') == 0 then return firsts end
  for stage in pairs(stages) do
    addFirstOf(firsts, keys, stage, false)
    if withSuspects then addFirstOf(firsts, keys, stage .. '!', true) end
  end
  table.sort(firsts, function(a, b) return a.time < b.time or (a.time == b.time and a.ticket < b.ticket) end)
  return firsts
end

-- Returns when there is next something to claim or a lease to recover, or math.huge.
function schedule.nextClaimAt(firsts, lanes)
  local never = math.huge
  local scheduled =
    math.min(firsts[format.FIRING] or never, firsts[format.PENDING] or never, firsts[format.RETRYING] or never)
  return math.min(scheduled, lanes[1] and lanes[1].time or never)
end

return schedule
