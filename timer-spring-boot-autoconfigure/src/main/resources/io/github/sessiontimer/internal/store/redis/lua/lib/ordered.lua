-- Claims for an ordered timer: one delivery at a time, and one that has failed or is suspended holds up the rest.
local claims = include('lib/claims')
local format = include('lib/format')
local queues = include('lib/queues')

local ordered = {}

-- What was started before the timer was ordered waits in the queues of groups. The model moves it into the order.
local function findQueued(round)
  for _, member in ipairs(queues.read(round.timer.keys, '', round.shard.now, claims.MAX_OBSTACLES)) do
    table.insert(round.obstacles, format.listedId(member, ''))
  end
  return #round.obstacles > 0
end

-- The turn outlasts a delivery that is stopped. Returns the time before which nothing can be claimed.
function ordered.claim(round, firsts, lane, turnEnds, hasGroups)
  local shard, name, now = round.shard, round.timer.name, round.shard.now
  if turnEnds > now then return turnEnds end
  if firsts[format.FIRING] then return firsts[format.FIRING] end
  if hasGroups and findQueued(round) then return 0 end
  if firsts[format.RETRYING] then
    claims.fromBand(round, format.RETRYING)
  elseif lane and lane.time < (firsts[format.PENDING] or math.huge) then
    claims.fromLane(round, lane)
  else
    claims.fromBand(round, format.PENDING)
  end
  if #round.claimed == 0 then return firsts[format.RETRYING] or 0 end
  local ends = now + shard.request.lease
  redis.call('HSET', shard.meta, name .. ':turn', shard.request.token, name .. ':turn-ends', ends)
  return ends
end

return ordered
