-- What a claim, and each way in which a delivery can end, does to one entry. DeliveryTransitions.java does the same for
-- the store in memory. Nothing here touches Redis or the clock. Each function may change the entry that it is given,
-- and returns the entry to store. For a paused timer, time stands still at `entry.paused`.
local entries = include('lib/entries')

local transitions = {}

local function endDelivery(entry, state)
  entry.state, entry.token, entry.hasNextStage, entry.begun = state, nil, nil, nil
  return entry
end

local function waitForNewDeadline(entry, due)
  entry.due, entry.attempt, entry.failures, entry.ticket = due, nil, nil, nil
  return endDelivery(entry, 'pending')
end

local function retryAfter(entry, delay, now)
  entry.at = (entry.paused or now) + delay
  return endDelivery(entry, 'retrying')
end

local function bury(entry, reason, now)
  entry.at, entry.error, entry.paused = now, reason, nil
  return endDelivery(entry, 'dead')
end

-- Begins a delivery. `firstStage` names the stage of an entry that names none.
function transitions.claim(entry, token, firstStage, hasNextStage)
  entry.state, entry.token, entry.attempt = 'firing', token, (entry.attempt or 0) + 1
  if firstStage and not entry.stage then entry.stage = firstStage end
  if hasNextStage then entry.hasNextStage = true end
  if entry.at or entry.parked then
    entry.at, entry.parked = nil, nil
  end
  return entry
end

-- Moves an entry to the queue, where it waits by stage for an instance that listens to it.
function transitions.park(entry)
  entry.parked = true
  return entry
end

-- Ends a delivery whose lease has run out. That is the handler's failure only if the handler is known to have begun.
function transitions.expireLease(entry, maxAttempts, now)
  if entry.begun then entry.failures = (entry.failures or 0) + 1 end
  if not entry.begun or entry.failures < maxAttempts then return retryAfter(entry, 0, now) end
  return bury(entry, 'Its instance died or froze while the handler ran, in attempt ' .. entry.attempt .. '.', now)
end

-- The rest are settlements, `(entry, settlement, timer, now) -> entry`. Settlement.java says when each is used.

function transitions.finish(entry, finish, timer, now) return entries.finished(entry, timer, now, finish.fired) end

function transitions.advance(entry, advance, _, now)
  entry.stage, entry.timeout = advance.stage, nil
  return waitForNewDeadline(entry, (entry.paused or now) + advance.delay)
end

function transitions.defer(entry, defer, _, now)
  local limit = defer.withinLifetime and entry.limit or math.huge
  return waitForNewDeadline(entry, math.min((entry.paused or now) + defer.delay, limit))
end

function transitions.retry(entry, retry, _, now)
  entry.failures = (entry.failures or 0) + 1
  return retryAfter(entry, retry.delay, now)
end

function transitions.bury(entry, settlement, _, now) return bury(entry, settlement.error, now) end

function transitions.release(entry, release, _, now)
  entry.attempt = entry.attempt > 1 and entry.attempt - 1 or nil
  return release.fresh and endDelivery(entry, 'pending') or retryAfter(entry, 0, now)
end

return transitions
