-- Shares a poll's room between the groups that have something due. Turns.java has the rule, and StorePropertiesTest
-- holds this to it.
--
-- A group joins the rotation when the time of its score has come. Its score is then below 0, and only gives its place.
local claims = include('lib/claims')
local queues = include('lib/queues')
local saves = include('lib/saves')
local schedule = include('lib/schedule')

local rotation = {}

local FRONT, MAX_JOINING, MAX_SHARES = -2 ^ 52, 100, 16
local REST = '\255' -- Stands for all that is in no group's queue. No group has this byte in its name.
-- A resume wakes the group, unless its instance did not know of this timer.
local SUSPENDED_RECHECK = 10000000

local function members(keys, count)
  local key = keys.groups
  return redis.call('ZRANGE', key, '-inf', '(0', 'BYSCORE', 'LIMIT', 0, count)
end

local function recheckAt(now) return now - now % SUSPENDED_RECHECK + SUSPENDED_RECHECK end

-- Returns the groups whose time has come. It puts the suspended off, as a poll passes only a few in the rotation.
local function joiners(round)
  local keys, now, groups, putOff = round.timer.keys, round.shard.now, {}, {}
  for _, group in ipairs(redis.call('ZRANGE', keys.groups, 0, now, 'BYSCORE', 'LIMIT', 0, MAX_JOINING)) do
    if round.suspendedGroups[group] then
      putOff[#putOff + 1], putOff[#putOff + 2] = recheckAt(now), group
    else
      groups[#groups + 1] = group
    end
  end
  queues.rescore(keys, putOff)
  return groups
end

-- Lets these groups join at the back, and returns the last score.
local function join(keys, groups, isRestDue)
  local last = redis.call('ZRANGE', keys.groups, '(0', '-inf', 'BYSCORE', 'REV', 'LIMIT', 0, 1, 'WITHSCORES')[2]
  local back, joining = tonumber(last) or FRONT, {}
  if isRestDue then table.insert(groups, 1, REST) end
  for n, group in ipairs(groups) do
    joining[2 * n - 1], joining[2 * n] = back + n, group
  end
  if #groups > 0 then redis.call('ZADD', keys.groups, 'LT', unpack(joining)) end
  return back + #groups
end

-- Returns the turns of the first groups that the caller may claim from.
local function firstTurns(round)
  local request, now, keys, turns = round.shard.request, round.shard.now, round.timer.keys, {}
  for _, group in ipairs(members(keys, claims.roomLeft(round) + request.namedGroups)) do
    if round.suspendedGroups[group] then
      queues.rescore(keys, { recheckAt(now), group })
    elseif group == REST or claims.accepts(round, group) then
      turns[#turns + 1] = { group = group, held = request.running[group == REST and '' or group] or 0 }
    end
  end
  return turns
end

-- Returns the turns that hold the fewest workers, and how many more the next fewest hold.
local function fewest(turns)
  local least, second, found = math.huge, math.huge, {}
  for _, turn in ipairs(turns) do
    if not turn.isOver and turn.held < least then
      least, second, found = turn.held, least, { turn }
    elseif not turn.isOver and turn.held == least then
      found[#found + 1] = turn
    elseif not turn.isOver then
      second = math.min(second, turn.held)
    end
  end
  return found, second - least
end

local function claimFromQueue(round, turn)
  local keys, now = round.timer.keys, round.shard.now
  while claims.hasRoom(round) and not turn.isEmpty do
    local due, nextAt = queues.read(keys, turn.group, now, claims.roomLeft(round), turn.lastRead)
    -- A second read begins behind any retry that is not due yet, so only the first knows the queue's next time.
    turn.nextAt = not turn.lastRead and nextAt
    turn.lastRead, turn.isEmpty = due[#due], claims.fromQueue(round, turn.group, due) and nextAt > now
  end
end

-- Returns how many it has claimed.
local function take(round, turn, share, claimRest)
  if turn.group ~= REST then
    local taken = claims.ofGroup(round, turn.group, share, claimFromQueue, turn)
    round.weightLeft = round.weightLeft - 1 -- Finding a group's queue costs as much as a plain claim.
    return taken
  end
  local taken = claims.atMost(round, share, claimRest)
  -- Running out of its own room shows nothing, and must not cost its place with the other instances.
  turn.isEmpty = taken < share and claims.hasRoom(round) and claims.roomLeftOf(round, '') > 0
  return taken
end

-- Those that have had a turn go to the back, and those with nothing more that is due leave.
local function moveOn(round, turns)
  local keys, scores = round.timer.keys, {}
  for _, turn in ipairs(turns) do
    local score = turn.place
    if turn.isEmpty then
      local isKnown = #round.obstacles == 0 and turn.nextAt
      score = turn.group == REST and math.huge or isKnown or queues.earliest(keys, turn.group)
    end
    if score then
      scores[#scores + 1], scores[#scores + 2] = score, turn.group
    end
  end
  queues.rescore(keys, scores)
end

-- `claimRest` claims from what is in no group's queue.
function rotation.claim(round, isRestDue, claimRest)
  local back, turns = join(round.timer.keys, joiners(round), isRestDue), firstTurns(round)
  while claims.hasRoom(round) do
    local takers, lead = fewest(turns)
    if #takers == 0 then break end
    local share = math.min(lead, math.max(1, math.floor(claims.roomLeft(round) / math.min(#takers, MAX_SHARES))))
    for _, turn in ipairs(takers) do
      if not claims.hasRoom(round) then break end
      local taken = take(round, turn, share, claimRest)
      turn.held, turn.isOver = turn.held + taken, taken < share
      if taken > 0 then
        back, turn.place = back + 1, back + 1
      end
    end
  end
  saves.flush(round.shard, round.timer)
  moveOn(round, turns)
end

-- Ends a rotation that has no group left, and returns when a group next has something that the caller may claim.
function rotation.finish(round)
  local front = members(round.timer.keys, round.shard.request.namedGroups + 2)
  if front[1] == REST and not front[2] then redis.call('ZREM', round.timer.keys.groups, REST) end
  for _, group in ipairs(front) do
    if group ~= REST and claims.accepts(round, group) or round.suspendedGroups[group] then return round.shard.now end
  end
  return schedule.nextGroupAt(round.timer.keys, 0)
end

return rotation
