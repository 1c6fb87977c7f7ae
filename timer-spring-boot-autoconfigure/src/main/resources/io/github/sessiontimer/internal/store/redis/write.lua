-- Goes on where batch.lua stopped: the transitions of a timer that has a record, or needs one.

local function isRunning(e) return e.state == 'pending' or e.state == 'retrying' or (e.state == 'firing' and e.more) end

-- Returns the first stage of the timer that a start asks for. For a paused timer, time stands still at `from`.
local function firstStage(c, from, limit)
  local span = c.absolute and math.max(0, c.time - now) or c.time
  limit = limit or (c.lifetime and from + c.lifetime)
  return {
    due = math.min(from + span, limit or math.huge), limit = limit, stage = c.stage, sequence = c.sequence,
    timeout = c.keepsTimeout and span or nil, size = c.payload and #ARGV[c.payload],
  }
end

-- A stop from between two starts may still be on its way. The later one is kept as it would have been after that stop.
local function successorOf(t, id, c, from)
  if c.payload then redis.call('HSET', t.payloads, SUCCESSOR .. id, ARGV[c.payload]) end
  return firstStage(c, from)
end

local function arm(t, id, new, old, was)
  new.state, new.high, new.stopped, new.ticket = 'pending', old.high, old.stopped, ticket(t)
  new.paused = isRunning(old) and old.paused or nil
  save(t, id, new, was)
end

local transitions = {}

function transitions.start(t, id, c)
  local e, was = load(t, id)
  local sequence = c.sequence
  if sequence then
    if sequence <= (e.high or '') or sequence <= (e.stopped or '') then return STALE end
    e.high = sequence
  end
  local running = isRunning(e)
  local from = running and e.paused or now
  if running and not (c.restart and from < (e.limit or math.huge)) then
    if sequence then
      e.successor = successorOf(t, id, c, from)
      save(t, id, e, was)
    end
    return ALREADY_RUNNING
  end
  if c.payload then redis.call('HSET', t.payloads, id, ARGV[c.payload]) end
  local new = firstStage(c, from, running and e.limit or nil)
  if sequence and running and e.limit then
    new.opener, new.successor = e.opener or e.sequence or '', successorOf(t, id, c, from)
  end
  arm(t, id, new, e, was)
  return running and RESTARTED or STARTED
end

-- A stop below the highest start ends only what an earlier start began.
local function stopOvertaken(t, id, e, was)
  local successor = e.successor
  if not successor or (e.opener or e.sequence or '') > e.stopped then return save(t, id, e, was) end
  if successor.sequence == e.sequence and e.limit and successor.due <= e.limit then
    -- It has the right deadline already, which must not be delivered twice. Only its lifetime was the earlier start's.
    e.limit, e.opener, e.successor = successor.limit, nil, nil
    return save(t, id, e, was)
  end
  if successor.size then
    redis.call('HSET', t.payloads, id, redis.call('HGET', t.payloads, SUCCESSOR .. id) or '')
  end
  arm(t, id, successor, e, was)
end

function transitions.stop(t, id, c)
  local e, was = load(t, id)
  local sequence = c.sequence
  if sequence then
    if sequence <= (e.stopped or '') then return STALE end
    e.stopped = sequence
    local overtaken = sequence < (e.high or '')
    if e.state == 'ended' then
      if t.remember > 0 then e.at = math.max(e.at or 0, now + t.remember) end
      save(t, id, e, was)
      return overtaken and STALE or NOT_FOUND
    elseif overtaken then
      stopOvertaken(t, id, e, was)
      return STALE
    end
  end
  if e.state == 'ended' then return NOT_FOUND end
  save(t, id, ended(t, e, false), was)
  return e.state == 'firing' and FIRING or STOPPED
end

function transitions.pause(t, id)
  local e, was = load(t, id)
  if e.paused or not isRunning(e) then return 0 end
  e.paused = now
  save(t, id, e, was)
  return 1
end

function transitions.resume(t, id)
  local e, was = load(t, id)
  local paused = e.paused
  if not paused then return 0 end
  local function shift(time) return time and now + math.max(0, time - paused) end
  e.paused, e.limit = nil, shift(e.limit)
  if e.state == 'pending' then e.due = shift(e.due) end
  if e.state == 'retrying' then e.at = shift(e.at) end
  if e.successor then e.successor.due, e.successor.limit = shift(e.successor.due), shift(e.successor.limit) end
  save(t, id, e, was)
  return 1
end

function transitions.replay(t, id)
  local e, was = load(t, id)
  if e.state ~= 'dead' then return 0 end
  e.state, e.at, e.attempt, e.failures, e.error = 'retrying', now, nil, nil, nil
  save(t, id, e, was)
  return 1
end

function transitions.discard(t, id)
  local e, was = load(t, id)
  if e.state ~= 'dead' then return 0 end
  save(t, id, ended(t, e, false), was)
  return 1
end

-- A source's mark is filed like the record of an ended timer, under a name that no session has, and swept like one.
function transitions.import(t, id, c)
  local mark = '\255' .. c.source
  local reached = tonumber(redis.call('HGET', t.records, mark)) or 0
  if c.position <= reached then return 0 end
  if c.after > reached then return 'An earlier change from the same source has not been taken in yet.' end
  transitions.stop(t, id, c)
  if c.time then
    local new = firstStage(c, now)
    if c.absolute then new.due = c.time end -- It stands even if it has passed, or lies beyond the lifetime.
    arm(t, id, new, load(t, id))
  end
  redis.call('ZADD', t.ended, digits(now + c.remembered), mark)
  redis.call('HSET', t.records, mark, digits(c.position))
  return 1
end

-- Returns state, stage, deadline, remaining time and attempt, or 0 if there is no timer.
function transitions.status(t, id)
  local e = load(t, id)
  local state, due, remaining = e.state, e.due, 0
  if state == 'ended' then
    if (e.fired or 0) <= now then return 0 end
    state = 'fired'
  elseif state == 'pending' or state == 'retrying' then
    remaining = math.max(0, (state == 'pending' and due or e.at) - (e.paused or now))
    if e.paused and state == 'pending' then due = now + remaining end
    if e.paused then state = 'paused' end
  end
  return { string.upper(state), e.stage or '', due, remaining, e.attempt or 0 }
end

local function refusal(c) return (c.time and not c.running and full) or checkTypes(c.t) end

local function apply(c, id)
  local t = c.t
  t.changed = t.changed or {}
  t.changed[id] = true
  return transitions[c.op](t, id, c)
end

local function applyAll(indexes, id)
  for _, index in ipairs(indexes) do
    local refused = refusal(commands[index])
    if refused then return refused end
  end
  local results = {}
  for i, index in ipairs(indexes) do results[i] = apply(commands[index], id) end
  return results
end

for i = #reply, #calls do
  local c, id = commands[calls[i]], ARGV[i + 1]
  if c then
    reply[i + 1] = (c.plain and applyPlain(c, id, i)) or refusal(c) or apply(c, id)
  else
    reply[i + 1] = applyAll(calls[i], id)
  end
end
return finish()
