-- An ordered timer has one delivery at a time. The token that holds the turn, and the end of its lease, are kept in
-- `meta`, so a delivery keeps its turn even if its timer is stopped.
local listings = include('lib/listings')
local recordClaims = include('lib/record-claims')
local shards = include('lib/shards')

local turns = {}

local function fieldsOf(timer) return timer.name .. ':turn', timer.name .. ':turn-ends' end

-- Frees the turn if one of the settlements is its holder's.
function turns.release(shard, timer, settlements)
  local holder = redis.call('HMGET', shard.meta, fieldsOf(timer))[1]
  for _, settlement in ipairs(settlements) do
    if settlement.token == holder then redis.call('HDEL', shard.meta, fieldsOf(timer)) end
  end
end

-- If the token `from` holds the turn, gives it to the token `to`, or frees it if that is false.
function turns.pass(shard, timer, from, to)
  local holderField, endsField = fieldsOf(timer)
  if redis.call('HGET', shard.meta, holderField) ~= from then return end
  if to then
    redis.call('HSET', shard.meta, holderField, to)
  else
    redis.call('HDEL', shard.meta, holderField, endsField)
  end
end

-- Has the turn last until `leaseEnds` if one of the tokens holds it.
function turns.renew(shard, timer, tokens, leaseEnds)
  local holderField, endsField = fieldsOf(timer)
  local holder = redis.call('HGET', shard.meta, holderField)
  for _, token in ipairs(tokens) do
    if token == holder then redis.call('HSET', shard.meta, endsField, shards.digits(leaseEnds)) end
  end
end

-- Claims the next entry if the turn is free. One that has failed goes before all others. Returns the time at which
-- there is more to do, or nil.
function turns.claimNext(round)
  local shard, keys = round.shard, round.timer.keys
  local holderField, endsField = fieldsOf(round.timer)
  local turnEnds = tonumber(redis.call('HGET', shard.meta, endsField)) or 0
  if turnEnds > shard.now then return turnEnds end

  local first = listings.first(keys.leases) or listings.firstWaiting(keys, round.request.stages)
  if not first then return nil end
  if first.time > shard.now or round.room == 0 then return first.time end
  recordClaims.take(round, first.key, { first.member })
  if #round.withRecord == 0 then return shard.now end
  redis.call('HSET', shard.meta, holderField, round.request.token, endsField, shards.digits(round.leaseEnds))
  return round.leaseEnds
end

return turns
