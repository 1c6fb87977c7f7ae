-- Ends deliveries of one timer, forgets what has been remembered long enough, and claims what is due.
--
-- KEYS: the shard's meta, then the timer's keys (see lib/shards).
-- ARGV: the request, then the session ids of the settlements.
-- Request:
--   settlements     see lib/settlements
--   notAfter        the time after which the caller no longer waits for the reply
--   room, maxBytes  how many timeouts, and how many bytes of payloads, it may claim
--   token, lease    what the claims are held under, and for how long
--   stages          for each stage that the caller listens to, whether another follows it. '' stands for an entry that
--                   names no stage.
--   declared        the timer's stages, see lib/stages
--   firstStage      if the timer has stages
--   maxAttempts     for a handler that dies with its instance
--   interval        the span between two claims, if the timer has `max-rate`
--   lapse           the lateness past which the caller will not deliver, if there is one
-- Reply:
--   the time
--   how many of the settlements it has dealt with, and remarks on some, which begin with the settlement's place from 0:
--     { place, 'LOST' } if it was no longer held, { place, 'GIVEN_UP' } if its failed stage has given way to the next,
--     or { place, 'ASK', question... } if it has to be sent again with answers (see lib/open-time)
--   the dead letters that it has made, each { session id, stage, error }
--   and, unless the caller has to send the rest of the poll again:
--   the span until there is more to do, or -1
--   the plain claims, in pages of { session ids, deadlines }
--   the other claims, each { session id, stage, deadline, attempt, failures, fresh, sequence, timeout, limit,
--     1 if it has a payload, the next stage or 0 (see lib/rule-claims), group, trace, hours }
--   their payloads
local claims = include('lib/claims')
local listings = include('lib/listings')
local shards = include('lib/shards')
local sweeps = include('lib/sweeps')
local timers = include('lib/timers')

local RATE_SLACK = 20000 -- A poll that comes this much late loses none of the rate.

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
if timers.check(shard, timer) then return redis.error_reply(timer.damage) end
shards.beginWithRemoval(shard)
timer.buried, timer.declared = {}, request.declared

local now, settled, remarks = shard.now, 0, {}
if #ARGV > 1 then
  settled, remarks = include('lib/settlements').apply(shard, timer, request.settlements, { unpack(ARGV, 2) })
  if timer.ordered then include('lib/turns').release(shard, timer, request.settlements) end
end
-- Claims whose reply nobody reads would be stranded until their leases end.
if settled < #ARGV - 1 or now > request.notAfter then
  shards.finishWrite(shard)
  return { now, settled, remarks, timer.buried }
end

local hasMoreToSweep = sweeps.sweep(shard, timer)

local pacedField = timer.name .. ':paced'
local suspended, pacedUntil = unpack(redis.call('HMGET', shard.meta, timer.name .. ':suspended', pacedField))
local round = claims.begin(shard, timer, request.room, math.max(tonumber(pacedUntil) or 0, now - RATE_SLACK))
local nextAt
if not suspended and next(request.stages) then
  if timer.ordered then
    nextAt = include('lib/turns').claimNext(round)
  else
    claims.takeAll(round)
    nextAt = listings.nextClaimAt(timer.keys, request.stages)
  end
  if request.interval then
    if #round.withRecord > 0 then redis.call('HSET', shard.meta, pacedField, shards.digits(round.pacedUntil)) end
    nextAt = nextAt and math.max(nextAt, math.ceil(round.pacedUntil))
  end
end
if hasMoreToSweep then nextAt = now end

local payloads = claims.readPayloads(round)
shards.finishWrite(shard)
local nextIn = nextAt and math.max(0, nextAt - now) or -1
return { now, settled, remarks, timer.buried, nextIn, round.plain, round.withRecord, payloads }
