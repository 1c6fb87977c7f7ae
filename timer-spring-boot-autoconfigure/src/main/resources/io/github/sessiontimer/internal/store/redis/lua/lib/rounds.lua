-- Decides where a poll claims from, and finds when there is more to claim. MemoryPoll.java does the same in Java.
local claims = include('lib/claims')
local format = include('lib/format')
local saves = include('lib/saves')
local schedule = include('lib/schedule')

local rounds = {}

local function findLanes(round)
  local keys = round.timer.keys
  round.hasLanes = schedule.hasLanes(keys)
  if not round.hasLanes then return {} end
  local function accepts(group) return claims.accepts(round, group) end
  local stages, now = round.shard.request.stages, round.shard.now
  return include('lib/lanes').next(keys, stages, round.takesSuspect, now, round.laneTurn, accepts)
end

-- Returns when there is next something to claim outside the groups' queues.
local function nextRestAt(round)
  local scheduled = schedule.nextClaimAt(round.firsts)
  if scheduled < math.huge and not claims.accepts(round, '') then scheduled = math.huge end
  return math.min(scheduled, round.lanes[1] and round.lanes[1].time or math.huge)
end

local function save(round, claimedBefore)
  saves.flush(round.shard, round.timer)
  saves.begin(round.timer)
  if #round.claimed > claimedBefore then
    round.firsts, round.lanes = schedule.firsts(round.timer.keys), findLanes(round)
  end
end

local function claimFromBand(round, band)
  if (round.firsts[band] or math.huge) <= round.shard.now then
    claims.ofGroup(round, '', round.room, claims.fromBand, band)
  end
end

-- Claims retries, then what waits in the lanes, then what is pending.
local function claimRest(round)
  local claimedBefore = #round.claimed
  claimFromBand(round, format.RETRYING)
  for _, lane in ipairs(round.lanes) do
    if lane.time <= round.shard.now and claims.ofGroup(round, lane.group, round.room, claims.fromLane, lane) > 0 then
      round.laneTurn = lane.group
    end
  end
  claimFromBand(round, format.PENDING)
  save(round, claimedBefore)
end

local function saveLaneTurn(round, stored)
  local turn, field = round.hasLanes and round.laneTurn ~= '' and round.laneTurn, round.timer.name .. ':lane-turn'
  for _, lane in ipairs(round.lanes) do
    turn = lane.lastSeen or turn
  end
  if turn and turn ~= stored then redis.call('HSET', round.shard.meta, field, turn) end
  if stored and not turn then redis.call('HDEL', round.shard.meta, field) end
end

-- `laneTurn` is the group that had the last turn in the lanes, and `turnEnds` the end of an ordered timer's turn.
-- Returns when there is next something to claim or a lease to recover, and whether any group has a queue.
function rounds.run(round, firsts, laneTurn, turnEnds)
  local timer, now, notBefore = round.timer, round.shard.now, 0
  local groupsAt = schedule.nextGroupAt(timer.keys)
  local hasGroups = groupsAt < math.huge
  round.firsts, round.laneTurn = firsts, laneTurn
  round.lanes = findLanes(round)
  saves.begin(timer)
  if timer.ordered then
    notBefore = include('lib/ordered').claim(round, firsts, round.lanes[1], turnEnds, hasGroups)
    save(round, 0)
    groupsAt = hasGroups and include('lib/queues').earliest(timer.keys, '') or groupsAt
  elseif groupsAt <= now then
    local rotation = include('lib/rotation')
    if claims.hasRoom(round) then rotation.claim(round, nextRestAt(round) <= now, claimRest) end
    groupsAt = rotation.finish(round)
  else
    claimRest(round)
  end
  if #round.claimed > 0 and hasGroups then round.firsts = schedule.firsts(timer.keys) end
  if (firsts[format.FIRING] or math.huge) <= now then claims.findLostLeases(round) end
  saveLaneTurn(round, laneTurn)
  -- A resume sends a hint, and the next look finds out about a stop.
  if round.isHeldUp and #round.claimed == 0 then notBefore = math.huge end
  return math.max(math.min(round.firsts[format.FIRING] or math.huge, nextRestAt(round), groupsAt), notBefore), hasGroups
end

return rounds
