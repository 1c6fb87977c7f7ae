-- Finds the oldest timeout that is due in the index and is no suspended group's, without walking any backlog.
local queues = include('lib/queues')

local unsuspended = {}

local SEARCH_STEPS = 52 -- The bits of a time.

-- For all timers of one script. Once they are used up, suspended groups count like others, so nothing late is hidden.
local readsLeft = 1000

local function mayRead(reads)
  if reads > readsLeft then return false end
  readsLeft = readsLeft - reads
  return true
end

local function listedBefore(keys, group, letter, time)
  local prefix = group .. '\255' .. letter
  return redis.call('ZLEXCOUNT', keys.index, '[' .. prefix, '(' .. prefix .. struct.pack('>I7', time))
end

-- Returns the earliest time in the other groups' queues, or `bound` if that is earlier. `first` is that of all groups.
function unsuspended.earliestQueued(keys, suspended, first, bound, now)
  if first >= bound then return bound end
  if not mayRead(2 * redis.call('ZCOUNT', keys.groups, '-inf', now)) then return first end
  for _, group in ipairs(redis.call('ZRANGE', keys.groups, '-inf', now, 'BYSCORE')) do
    if not suspended[group] then bound = math.min(bound, queues.earliest(keys, group)) end
  end
  return bound
end

-- The same for what is listed under a letter of no queue, such as a timer that waits behind an owed delivery.
function unsuspended.earliestListed(keys, suspended, letter, first, bound)
  if first >= bound then return bound end
  local groups = {}
  for group in pairs(suspended) do
    if not mayRead(1) then return first end
    if listedBefore(keys, group, letter, bound) > 0 then groups[#groups + 1] = group end
  end

  local function hasOthersBefore(time)
    local others = listedBefore(keys, '', letter, time)
    for _, group in ipairs(groups) do
      others = others - listedBefore(keys, group, letter, time)
    end
    return others > 0
  end

  if not hasOthersBefore(bound) then return bound end
  if #groups == 0 or not mayRead(SEARCH_STEPS * (#groups + 1)) then return first end
  while bound - first > 1 do
    local middle = first + math.floor((bound - first) / 2)
    if hasOthersBefore(middle) then
      bound = middle
    else
      first = middle
    end
  end
  return first
end

return unsuspended
