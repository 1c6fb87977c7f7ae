-- The first part of a poll: ends deliveries, and forgets what has been remembered long enough.
-- Request: settlements, each with op, token and the count of session ids that it applies to.
-- ARGV: the request, then those session ids. An entry that is held under another token is left alone.

local t = openTimer(1)
if checkTypes(t) then return redis.error_reply(t.broken) end
beginWithRemoval()

local SWEEP_BATCH = 500

local function endDelivery(e, state)
  e.state, e.token, e.more, e.begun, e.at = state, nil, nil, nil, nil
  return e
end

local function newDeadline(e, due)
  e.due, e.attempt, e.failures, e.ticket = due, nil, nil, ticket(t)
  return endDelivery(e, 'pending')
end

local function retryAfter(e, delay)
  endDelivery(e, 'retrying').at = (e.paused or now) + delay
  return e
end

local function bury(e, reason)
  endDelivery(e, 'dead')
  e.at, e.error, e.paused = now, reason, nil
  return e
end

local outcomes = {}

function outcomes.finish(e, s) return ended(t, e, s.fired) end

function outcomes.advance(e, s)
  e.stage, e.timeout = s.stage, nil
  return newDeadline(e, (e.paused or now) + s.delay)
end

function outcomes.defer(e, s)
  return newDeadline(e, math.min((e.paused or now) + s.delay, s.withinLifetime and e.limit or math.huge))
end

function outcomes.retry(e, s)
  e.failures = (e.failures or 0) + 1
  return retryAfter(e, s.delay)
end

function outcomes.bury(e, s) return bury(e, s.error) end

function outcomes.release(e, s)
  e.attempt = e.attempt > 1 and e.attempt - 1 or nil
  return s.fresh and endDelivery(e, 'pending') or retryAfter(e, 0)
end

-- Returns the positions, from 0, of the session ids that were no longer held.
local function settleAll()
  local lost, finished, count, position = {}, {}, 0, 0
  if #ARGV == 1 then return lost end
  local records = redis.call('HMGET', t.records, unpack(ARGV, 2))
  for _, s in ipairs(request.settlements) do
    -- The hot path: a plain timer that was handled leaves nothing behind.
    local plain = s.op == 'finish' and t.keepFired == 0 and '!' .. s.token .. ' '
    local matched -- Timers that shared a deadline have equal records.
    for _ = 1, s.count do
      position = position + 1
      local id, raw = ARGV[position + 1], records[position]
      if plain and raw and (raw == matched or string.sub(raw, 1, #plain) == plain) then
        count, matched = count + 1, raw
        finished[count] = id
      else
        local e, was = load(t, id)
        if e.token == s.token then
          save(t, id, outcomes[s.op](e, s), was)
        else
          lost[#lost + 1] = position - 1
        end
      end
    end
  end
  if count > 0 then
    redis.call('ZREM', t.leases, unpack(finished))
    redis.call('HDEL', t.records, unpack(finished))
  end
  return lost
end

-- Returns whether more is left to sweep.
local function sweep()
  local ids = redis.call('ZRANGE', t.ended, '-inf', digits(now), 'BYSCORE', 'LIMIT', 0, SWEEP_BATCH)
  if #ids > 0 then
    redis.call('HDEL', t.records, unpack(ids))
    redis.call('ZREMRANGEBYRANK', t.ended, 0, #ids - 1)
  end
  return #ids == SWEEP_BATCH
end

local lost = settleAll()
local moreToSweep = sweep()
