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

-- A lane's member is this, the deadline, the ticket, and what follows the group in the countdown's other members.
function schedule.lanePrefix(stage) return '\254' .. stage .. '\255' end

-- Returns { stage, dueAt, ticket } for the first member of the lane of each of these stages, the earliest first.
function schedule.laneFirsts(keys, stages)
  local firsts = {}
  if not next(stages) or redis.call('ZLEXCOUNT', keys.index, '[\254', '(\255') == 0 then return firsts end
  for stage in pairs(stages) do
    local prefix = schedule.lanePrefix(stage)
    local member = redis.call('ZRANGE', keys.index, '[' .. prefix, '(' .. prefix .. '\255', 'BYLEX', 'LIMIT', 0, 1)[1]
    if member then
      local dueAt, ticket = struct.unpack('>I7I7', member .. PADDING, #prefix + 1)
      firsts[#firsts + 1] = { stage = stage, dueAt = dueAt, ticket = ticket }
    end
  end
  table.sort(firsts, function(a, b) return a.dueAt < b.dueAt or (a.dueAt == b.dueAt and a.ticket < b.ticket) end)
  return firsts
end

-- Returns when there is next something to claim or a lease to recover, or math.huge.
function schedule.nextClaimAt(firsts, lanes)
  local never = math.huge
  local scheduled =
    math.min(firsts[format.FIRING] or never, firsts[format.PENDING] or never, firsts[format.RETRYING] or never)
  return math.min(scheduled, lanes[1] and lanes[1].dueAt or never)
end

return schedule
