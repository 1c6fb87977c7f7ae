-- Finds what comes next in the lanes of a timer's index. LanePlace.java says what waits in them.
--
-- A member is 0xFE, the lane, 0xFF, the group, 0xFF, a time, a ticket, and what follows the group in the countdown's
-- other members. The groups of a lane take turns in the order of their names.
local lanes = {}

local PADDING = string.rep('\0', 14) -- A member that is cut short must not stop the script.
local MAX_GROUPS, LOOK_ON_AFTER = 100, 100000

local function firstBetween(keys, prefix, from, to)
  local member = redis.call('ZRANGE', keys.index, '(' .. from, '(' .. to, 'BYLEX', 'LIMIT', 0, 1)[1]
  if not member then return end
  local groupEnd = string.find(member, '\255', #prefix + 1, true)
  if not groupEnd then return firstBetween(keys, prefix, member, to) end
  local time, ticket = struct.unpack('>I7I7', member .. PADDING, groupEnd + 1)
  local group = string.sub(member, #prefix + 1, groupEnd - 1)
  return { prefix = string.sub(member, 1, groupEnd), group = group, time = time, ticket = ticket }
end

-- Returns the first place of the next group that has something due in this lane, or else the lane's earliest place.
local function nextIn(keys, name, now, cursor, accepts)
  local prefix = '\254' .. name .. '\255'
  local middle, earliest, seen = prefix .. (cursor or '') .. '\255\255', nil, 0
  for _, half in ipairs({ { middle, prefix .. '\255\255' }, { prefix, middle } }) do
    local place = firstBetween(keys, prefix, unpack(half))
    while place do
      if accepts(place.group) then
        if place.time <= now then return place end
        if not earliest or place.time < earliest.time then earliest = place end
      end
      seen = seen + 1
      if seen == MAX_GROUPS then return { time = now + LOOK_ON_AFTER, ticket = 0, lastSeen = place.group } end
      place = firstBetween(keys, prefix, place.prefix .. '\255', half[2])
    end
  end
  return earliest
end

-- Returns the next place in each lane of these stages, the earliest first. `cursor` is the group that had the last
-- turn, and `accepts` tells whether the caller may claim from a group. A place with `lastSeen` only says when to look
-- again, and after which group.
function lanes.next(keys, stages, withSuspects, now, cursor, accepts)
  local places = {}
  for stage in pairs(stages) do
    for _, name in ipairs({ stage, withSuspects and stage .. '!' or nil }) do
      local place = nextIn(keys, name, now, cursor, accepts)
      if place then
        place.ofSuspects, places[#places + 1] = name ~= stage, place
      end
    end
  end
  table.sort(places, function(a, b) return a.time < b.time or (a.time == b.time and a.ticket < b.ticket) end)
  return places
end

return lanes
