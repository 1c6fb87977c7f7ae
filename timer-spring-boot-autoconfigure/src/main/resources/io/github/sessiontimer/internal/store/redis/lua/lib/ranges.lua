-- Reads stretches of a timer's sorted sets in the one order that all lists have: by time, ticket and session id.
--
-- A range has `count()`, and `read(after, limit)`, which returns the first places after that one, or from the beginning
-- if it is nil. A place is { time, ticket, id }, and in the index also has its `member`. A range ends before the time
-- `before`.
local indexes = include('lib/indexes')
local listings = include('lib/listings')
local shards = include('lib/shards')

local ranges = {}

local MAX_STAGES = 100

-- Redis compares bytes, while Lua's own comparison goes by the server's locale.
local function sortsBefore(text, other)
  for i = 1, math.min(#text, #other) do
    local byte, otherByte = string.byte(text, i), string.byte(other, i)
    if byte ~= otherByte then return byte < otherByte end
  end
  return #text < #other
end

local function comesBefore(place, other)
  if place.time ~= other.time then return place.time < other.time end
  if place.ticket ~= other.ticket then return place.ticket < other.ticket end
  return sortsBefore(place.id, other.id)
end

-- Returns the rank of the first member after a place. Among members of one time, it searches by halves.
local function rankAfter(key, place)
  local time = shards.digits(place.time)
  local low, high = redis.call('ZCOUNT', key, '-inf', '(' .. time), redis.call('ZCOUNT', key, '-inf', time)
  if place.ticket > 0 then return high end
  while low < high do
    local middle = math.floor((low + high) / 2)
    if sortsBefore(place.id, redis.call('ZRANGE', key, middle, middle)[1]) then
      high = middle
    else
      low = middle + 1
    end
  end
  return low
end

-- A set of session ids that are scored by time.
function ranges.ofScores(key, before)
  local range = {}
  function range.count() return redis.call('ZCOUNT', key, 0, '(' .. shards.digits(before)) end
  function range.read(after, limit)
    local rank, places = rankAfter(key, after or { time = 0, ticket = 0, id = '' }), {}
    local membersAndScores = redis.call('ZRANGE', key, rank, rank + limit - 1, 'WITHSCORES')
    for i = 1, #membersAndScores, 2 do
      local time = math.ceil(tonumber(membersAndScores[i + 1]))
      if time >= before then break end
      places[#places + 1] = { time = time, ticket = 0, id = membersAndScores[i] }
    end
    return places
  end
  return range
end

-- The members of a set sorted as text that begin with this prefix and a time. `restOf` writes what follows the time in
-- the member of a place, and `placeOf` reads a member, or returns nil if it is malformed.
local function ofText(key, prefix, before, restOf, placeOf)
  local range, first, last = {}, '[' .. prefix, '(' .. prefix .. string.format('%016.0f', before)
  function range.count() return redis.call('ZLEXCOUNT', key, first, last) end
  function range.read(after, limit)
    local from = after and '(' .. prefix .. string.format('%016.0f ', after.time) .. restOf(after) or first
    local places = {}
    for _, member in ipairs(redis.call('ZRANGE', key, from, last, 'BYLEX', 'LIMIT', 0, limit)) do
      places[#places + 1] = placeOf(member)
    end
    return places
  end
  return range
end

-- One list of the index.
function ranges.ofIndex(key, group, state, before)
  local function restOf(place) return place.id end
  local function placeOf(member)
    local id, time = indexes.parse(member)
    return id and { time = time, ticket = 0, id = id, member = member }
  end
  return ofText(key, indexes.prefix(group, state), before, restOf, placeOf)
end

-- Returns a range for each stage in the queue.
function ranges.ofQueue(keys, before)
  local function restOf(place) return string.format('%016.0f ', place.ticket) .. place.id end
  local function placeOf(member)
    local id, time, ticket = listings.parseQueued(member)
    return id and { time = time, ticket = ticket, id = id }
  end
  local found, from = {}, '('
  for _ = 1, MAX_STAGES do
    local member = listings.firstQueued(keys, from)
    if not member then break end
    local _, _, _, stage = listings.parseQueued(member)
    if stage then found[#found + 1] = ofText(keys.queue, stage .. ' ', before, restOf, placeOf) end
    from = '(' .. (stage and stage .. '!' or member)
  end
  return found
end

local function merge(places, others, limit)
  local merged, i, j = {}, 1, 1
  while #merged < limit and (places[i] or others[j]) do
    if places[i] and not (others[j] and comesBefore(others[j], places[i])) then
      merged[#merged + 1], i = places[i], i + 1
    else
      merged[#merged + 1], j = others[j], j + 1
    end
  end
  return merged
end

-- Reads several ranges as one.
function ranges.readAll(all, after, limit)
  local places = all[1].read(after, limit)
  for i = 2, #all do
    places = merge(places, all[i].read(after, limit), limit)
  end
  return places
end

return ranges
