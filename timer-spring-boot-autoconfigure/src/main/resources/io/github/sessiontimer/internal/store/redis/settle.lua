-- The first part of a poll: ends deliveries, and forgets what has been remembered long enough.
-- Request: settlements, each with op and token; one that finishes part of a run also has stretches.
-- ARGV: the request, then for each settlement its packed session ids. An entry under another token is left alone.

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

-- Removes stretches of a run. Nothing is ever put into one, so if the ends of a stretch are as far apart as they were
-- when claimed, it is whole. Returns false, having changed nothing, if one is not.
local function finishInRun(run, stretches)
  local from, removed = run.rank, 0
  for _, stretch in ipairs(stretches) do
    local first, last = redis.call('ZRANK', t.due, stretch.first), redis.call('ZRANK', t.due, stretch.last)
    local whole = first and last == first + stretch.size - 1
    if not (whole and first >= from and last < run.rank + run.size) then return false end
    stretch.rank = first - removed -- Where it will be once those before it have gone.
    from, removed = last + 1, removed + stretch.size
  end
  if tonumber(redis.call('ZSCORE', t.due, stretches[#stretches].last)) > run.latest then return false end
  for _, stretch in ipairs(stretches) do
    redis.call('ZREMRANGEBYRANK', t.due, stretch.rank, stretch.rank + stretch.size - 1)
  end
  shrink(t, run, removed)
  return true
end

-- Ends those that still have the record that leaseAll gave them, and puts false in their places.
local function finishLeased(ids, token)
  local records, prefix = redis.call('HMGET', t.records, unpack(ids)), '!' .. token .. ' '
  local finished, count = {}, 0
  local matched -- Timers that shared a deadline have equal records.
  for i = 1, #ids do
    local raw = records[i]
    if raw and (raw == matched or string.sub(raw, 1, #prefix) == prefix) then
      count, matched = count + 1, raw
      finished[count], ids[i] = ids[i], false
    end
  end
  if count > 0 then
    redis.call('ZREM', t.leases, unpack(finished))
    redis.call('HDEL', t.records, unpack(finished))
  end
end

local lost = {} -- For each session that was no longer held, the places of its settlement and of its id, from 0.

local function settle(n, s)
  -- The hot path: a plain timer that was handled leaves nothing behind.
  local plain = s.op == 'finish' and t.keepFired == 0
  local run = s.stretches and runOf(t, s.token)
  if run and plain and finishInRun(run, s.stretches) then return end
  if run then dissolve(t, run) end
  local ids = cmsgpack.unpack(ARGV[n + 1])
  if plain then finishLeased(ids, s.token) end
  for i = 1, #ids do
    local id = ids[i]
    if id then
      local e, was = load(t, id)
      if e.token == s.token then
        save(t, id, outcomes[s.op](e, s), was)
      else
        table.insert(lost, n - 1)
        table.insert(lost, i - 1)
      end
    end
  end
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

for n, s in ipairs(request.settlements) do settle(n, s) end
local moreToSweep = sweep()
