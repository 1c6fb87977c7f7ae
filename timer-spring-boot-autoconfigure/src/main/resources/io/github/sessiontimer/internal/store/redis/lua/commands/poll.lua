-- Ends deliveries of one timer, forgets what has been remembered long enough, and claims what is due.
--
-- Request, beside what lib/shards describes. The timer may have `ordered` and `keepHistory`.
--   ids, writes              the settlements (lib/writes), which the model has worked out for the time `assumedNow`
--   endedTokens              the tokens of deliveries that have ended, if the timer is ordered
--   notAfter                 the time after which the caller no longer waits for the reply
--   room, maxBytes           how many timeouts, and how many bytes, it may claim
--   maxWeight, recordWeight  a further bound: a plain timer weighs 1
--   token, lease             what the claims are held under, and for how long; they may be `provisional`
--   stages                   for each stage that the caller listens to, whether another follows it. '' stands for an
--                            entry that names no stage.
--   takesSuspect             whether one of the claims may come from a lane of suspects
--   groupRoom, groupRooms    how many it may claim of each group, and of some by name; '' names timers without one
--   running, namedGroups     how many workers some groups hold, and how many names the two maps have
--   interval                 the span between two claims, if the timer has `max-rate`
--   lapse                    the lateness past which the caller will not deliver, if there is one
-- Reply: the time; { place from 0, record, score } for each settlement that it has not made; the span until there is
--   more to do, or -1; an id and a record for each claim; an id and a payload for each that has one attached; the ids
--   of the entries that the model must recover; and a name of Poll.Groups.
local claims = include('lib/claims')
local format = include('lib/format')
local saves = include('lib/saves')
local schedule = include('lib/schedule')
local shards = include('lib/shards')

local RATE_SLACK = 20000 -- A poll that comes this much late loses none of the rate.
-- How far the caller may be wrong about the time. A poll that was held up has the time at which its handlers ended,
-- which is no worse than now. A time that lies ahead would make the next stage late.
local MAX_BEHIND, MAX_AHEAD = 10000000, 100000

local request = cmsgpack.unpack(ARGV[1])
local shard, timer = shards.open(request), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
local damage = shards.findDamage(timer)
if damage then return redis.error_reply(damage) end
shards.beginWithRemoval(shard)
local now, keys, name = shard.now, timer.keys, timer.name

local function settle()
  local writes, unsettled = include('lib/writes'), {}
  local isTimely = request.assumedNow >= now - MAX_BEHIND and request.assumedNow <= now + MAX_AHEAD
  saves.begin(timer)
  for n, record in ipairs(redis.call('HMGET', keys.records, unpack(request.ids))) do
    local id, write = request.ids[n], request.writes[n]
    if isTimely and writes.fits(write, record) then
      writes.save(timer, id, write)
    else
      unsettled[#unsettled + 1] = { n - 1, record or '', redis.call('ZSCORE', keys.schedule, id) or '' }
    end
  end
  saves.flush(shard, timer)
  return unsettled
end

local unsettled = #request.ids > 0 and settle() or {}
-- stylua: ignore
local suspended, paced, turn, turnEnds, laneTurn, suspendedGroups = unpack(redis.call('HMGET', shard.meta,
  name .. ':suspended', name .. ':paced', name .. ':turn', name .. ':turn-ends', name .. ':lane-turn',
  'suspended-groups'))
for _, token in ipairs(request.endedTokens or {}) do
  if token == turn then
    redis.call('HDEL', shard.meta, name .. ':turn', name .. ':turn-ends')
    turn = nil
  end
end
-- Claims whose reply nobody reads would be stranded until their leases end.
if now > request.notAfter then
  shards.finishWrite(shard)
  return { shards.timeAndWrites(shard), unsettled, 0, {}, {}, {}, 'NONE' }
end

local sweeps, obstacles, firsts = include('lib/sweeps'), {}, schedule.firsts(keys)
local hasMoreToSweep = sweeps.histories(shard, timer)
if (firsts[format.ENDED] or math.huge) <= now then
  hasMoreToSweep = sweeps.entries(shard, timer, obstacles) or hasMoreToSweep
end

-- A time that lies further ahead than one interval was stored before the clock was set back.
paced = math.min(math.max(tonumber(paced) or 0, now - RATE_SLACK), now + (request.interval or 0))
suspendedGroups = suspendedGroups and include('lib/suspensions').decode(suspendedGroups) or {}
local round = claims.begin(shard, timer, paced, suspendedGroups, obstacles)
local nextAt, hasGroups = math.huge, false
if not suspended and next(request.stages) then
  nextAt, hasGroups = include('lib/rounds').run(round, firsts, laneTurn, turn and tonumber(turnEnds) or 0)
  if request.interval then nextAt = math.max(nextAt, math.ceil(round.pacedUntil)) end
  if request.interval and (#round.claimed > 0 or paced > now) then
    redis.call('HSET', shard.meta, name .. ':paced', round.pacedUntil)
  end
end
if hasMoreToSweep then nextAt = now end

shards.finishWrite(shard)
return {
  shards.timeAndWrites(shard),
  unsettled,
  nextAt == math.huge and -1 or math.max(0, nextAt - now),
  round.claimed,
  round.attachments,
  obstacles,
  round.hasPassedOver and 'PASSED_OVER' or hasGroups and 'SOME' or 'NONE',
}
