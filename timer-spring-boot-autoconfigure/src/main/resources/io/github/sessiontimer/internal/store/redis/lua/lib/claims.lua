-- Leases what is due to the instance that polls, by putting a lease before each record. commands/poll describes the
-- request. An entry that needs more than that is an obstacle, and is left to the model.
local format = include('lib/format')
local saves = include('lib/saves')

local MAX_OBSTACLES = 100

local claims = { MAX_OBSTACLES = MAX_OBSTACLES }

local FIRING_LISTING = format.listing('f', 0, '')
local LETTERS = { [format.PENDING] = 'p', [format.RETRYING] = 'r' }

local function leaseBefore(request, flags)
  flags = flags + (request.provisional and format.PROVISIONAL or 0)
  return struct.pack('BBBc0', format.CLAIMED, flags, #request.token, request.token)
end

-- Under `max-rate`, `pacedUntil` is the earliest time of the next claim.
function claims.begin(shard, timer, pacedUntil, suspendedGroups, obstacles)
  local request = shard.request
  return {
    shard = shard,
    timer = timer,
    room = timer.ordered and math.min(request.room, 1) or request.room,
    weightLeft = request.maxWeight,
    bytesLeft = request.maxBytes,
    pacedUntil = pacedUntil,
    takesSuspect = request.takesSuspect,
    suspendedGroups = suspendedGroups,
    takenBy = {},
    leases = { [false] = leaseBefore(request, 0), [true] = leaseBefore(request, format.HAS_NEXT_STAGE) },
    claimed = {},
    attachments = {},
    obstacles = obstacles,
  }
end

local function hasRoom(round)
  return round.room > 0 and round.weightLeft > 0 and #round.obstacles < MAX_OBSTACLES and not round.isOver
end

claims.hasRoom = hasRoom

-- Returns how many more timers with a record it can claim.
function claims.roomLeft(round)
  return math.min(round.room, math.ceil(round.weightLeft / round.shard.request.recordWeight))
end

local function roomOf(round, group) return round.shard.request.groupRooms[group] or round.shard.request.groupRoom end

function claims.roomLeftOf(round, group) return roomOf(round, group) - (round.takenBy[group] or 0) end

-- Returns whether this poll may claim anything of a group. The empty one has the timers without a group.
function claims.accepts(round, group)
  if round.suspendedGroups[group] then return false end
  round.hasPassedOver = round.hasPassedOver or roomOf(round, group) == 0
  return roomOf(round, group) > 0
end

-- Calls `take` with room for no more than `count`, and returns how many it has claimed.
function claims.atMost(round, count, take, argument)
  local room, share = round.room, math.min(round.room, count)
  round.room = share
  if hasRoom(round) then take(round, argument) end
  local taken = share - round.room
  round.room = room - taken
  return taken
end

-- The same, within the room of one group.
function claims.ofGroup(round, group, count, take, argument)
  local taken = claims.atMost(round, math.min(count, claims.roomLeftOf(round, group)), take, argument)
  round.takenBy[group] = (round.takenBy[group] or 0) + taken
  return taken
end

-- Returns whether the rate and the bytes allow this claim, and counts it. Only what goes to a handler is metered.
local function admit(round, letter, time, bytes)
  local request, now = round.shard.request, round.shard.now
  local isMetered = request.interval and not (request.lapse and letter == 'p' and now - time > request.lapse)
  if (isMetered and round.pacedUntil > now) or (#round.claimed > 0 and bytes > round.bytesLeft) then
    round.isOver = true
    return false
  end
  if isMetered then round.pacedUntil = round.pacedUntil + request.interval end
  round.room, round.bytesLeft = round.room - 1, round.bytesLeft - bytes
  return true
end

-- `time` is the one under which the entry is listed. Returns whether it has claimed it, and its group.
local function claim(round, id, record, letter, time)
  local timer, request = round.timer, round.shard.request
  local stage, group, _, attachment = '', '', 0, ''
  if record then
    stage, group, _, attachment = select(2, format.head(record))
  end
  local hasNextStage = request.stages[stage or false]
  if hasNextStage == nil or not (record or letter == 'p') then
    table.insert(round.obstacles, id)
    return false
  end
  if round.suspendedGroups[group] then
    if timer.ordered then
      round.isOver, round.isHeldUp = true, true -- It has its place in the order, and so holds up the rest.
    else
      table.insert(round.obstacles, id) -- It was started while the timer was ordered, and belongs in its group's queue.
    end
    return false
  end
  local attached = attachment ~= '' and (redis.call('HGET', timer.keys.attachments, id .. '\255' .. attachment) or '')
  if not admit(round, letter, time, (record and #record or 0) + (attached and #attached or 0)) then return false end
  round.weightLeft = round.weightLeft - (record and request.recordWeight or 1)

  local leased, length =
    round.leases[hasNextStage] .. (record or struct.pack('>BI7', format.PLAIN, time)), #round.claimed
  round.claimed[length + 1], round.claimed[length + 2] = id, leased
  if attached then
    table.insert(round.attachments, id)
    table.insert(round.attachments, attached)
  end
  saves.record(timer, id, leased)
  saves.score(timer, id, format.FIRING + round.shard.now + request.lease)
  if group ~= '' then saves.list(timer, group .. FIRING_LISTING .. id) end
  return true, group
end

-- Reads no more than there is room for, until it has met an obstacle.
local function pageSize(round)
  return math.min(#round.obstacles > 0 and math.max(round.room, MAX_OBSTACLES) or round.room, round.weightLeft)
end

-- Only the retry of an ordered timer has a group and is in the schedule.
local function claimScheduled(round, id, record, letter, time)
  local isClaimed, group = claim(round, id, record, letter, time)
  if isClaimed and group ~= '' then saves.unlist(round.timer, group .. format.listing(letter, time, id)) end
end

function claims.fromBand(round, band)
  local keys, skipped = round.timer.keys, 0
  while hasRoom(round) do
    local wanted, ids = pageSize(round), {}
    local found = redis.call(
      'ZRANGE',
      keys.schedule,
      band,
      band + round.shard.now,
      'BYSCORE',
      'LIMIT',
      skipped,
      wanted,
      'WITHSCORES'
    )
    for n = 1, #found / 2 do
      ids[n] = found[2 * n - 1]
    end
    if #ids == 0 then return end
    for n, record in ipairs(redis.call('HMGET', keys.records, unpack(ids))) do
      if hasRoom(round) then claimScheduled(round, ids[n], record, LETTERS[band], found[2 * n] - band) end
    end
    if #ids < wanted or round.timer.ordered then return end
    skipped = skipped + #ids
  end
end

-- Claims a head that waits in the index. If its record was damaged or removed by hand, it is an obstacle.
-- Returns whether its members are to go, and its group.
local function claimListed(round, id, record, letter, time)
  local dueAt = record and format.head(record)
  if dueAt and (letter ~= 'p' or dueAt == time) then return claim(round, id, record, letter, time) end
  if id ~= '' then table.insert(round.obstacles, id) end
  return true, ''
end

function claims.fromLane(round, lane)
  local timer, prefix = round.timer, lane.prefix
  local last, count = '(' .. prefix .. struct.pack('>I7', round.shard.now + 1), lane.ofSuspects and 1 or pageSize(round)
  for _, member in ipairs(redis.call('ZRANGE', timer.keys.index, '[' .. prefix, last, 'BYLEX', 'LIMIT', 0, count)) do
    if not hasRoom(round) or (lane.ofSuspects and not round.takesSuspect) then return end
    local isWhole, letter, time, _, idAt = pcall(struct.unpack, '>xc1I7Bc0', member, #prefix + 15)
    local id, listing = isWhole and string.sub(member, idAt) or '', string.sub(member, #prefix + 15)
    local isGone, group = claimListed(round, id, redis.call('HGET', timer.keys.records, id), letter, time)
    if isGone then
      round.takesSuspect = round.takesSuspect and not lane.ofSuspects
      saves.unlist(timer, member)
      saves.unlist(timer, listing)
      if group ~= '' then saves.unlist(timer, group .. listing) end
    end
  end
end

-- Claims members of a group's queue. Returns false if it has had no room for some.
function claims.fromQueue(round, group, members)
  local timer, ids, parse = round.timer, {}, include('lib/queues').parse
  for n, member in ipairs(members) do
    ids[n] = format.listedId(member, group)
  end
  for n, record in ipairs(#ids > 0 and redis.call('HMGET', timer.keys.records, unpack(ids)) or ids) do
    if not hasRoom(round) then return false end
    local letter, time = parse(group, members[n])
    if claimListed(round, ids[n], record, letter == format.QUEUED and 'p' or 'r', time) then
      saves.unlist(timer, members[n])
      saves.unlist(timer, string.sub(members[n], #group + 1))
    end
  end
  return not round.isOver
end

-- A lease that has run out changes its entry by the model's rules.
function claims.findLostLeases(round)
  if round.shard.request.room == 0 then return end
  local key, last = round.timer.keys.schedule, format.FIRING + round.shard.now
  for _, id in ipairs(redis.call('ZRANGE', key, format.FIRING, last, 'BYSCORE', 'LIMIT', 0, MAX_OBSTACLES)) do
    table.insert(round.obstacles, id)
  end
end

return claims
