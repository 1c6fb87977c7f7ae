-- What each of the application's calls does to one entry. CallTransitions.java does the same for the store in memory.
--
-- A transition is `(entry, command, timer, now, answers) -> result, entry`. It touches neither Redis nor the clock, may
-- change the entry that it is given, and returns the entry only if it is to be stored. Only business hours need
-- `answers`: see lib/open-time. Their modules are included where they are used, so other timers never load them.
--
-- Sequence numbers are text of 20 digits, so '' is below them all. An entry has `high`, the highest start seen, and
-- `stopped`, the highest stop. Its `successor` is the highest start as it would run on its own, kept in case a stop
-- from between the two starts is still on its way.
local entries = include('lib/entries')

local transitions = {}

-- Returns the first stage that a start asks for, counted from `from`. `limit` is a lifetime that it takes over.
local function firstStage(start, now, from, limit)
  local span = start.absolute and math.max(0, start.time - now) or start.time
  limit = limit or (start.lifetime and from + start.lifetime)
  local stage = {
    due = from + span,
    stage = start.stage,
    sequence = start.sequence,
    size = start.payload and #start.payload,
    newPayload = start.payload,
  }
  -- A table has to grow for a ninth field, even for one that is nil, so the rare ones are set only where they apply.
  if limit then
    stage.due, stage.limit = math.min(stage.due, limit), limit
  end
  if start.group then stage.group = start.group end
  if start.trace then stage.trace = start.trace end
  if start.keepsTimeout then stage.timeout = span end
  if start.hasRules then
    stage.stages, stage.hours = start.stages, start.hours
    if start.fromStart then stage.origin = from end
  end
  return stage
end

-- Returns the same in the start's business hours. Time stands still at `paused`, if the timer is paused.
local function firstStageInHours(start, now, answers, paused, limit)
  local stage = firstStage(start, now, paused or now, limit)
  if stage.hours then include('lib/deadlines').countFirstStage(stage, start, now, paused, answers) end
  return stage
end

-- Makes a first stage the session's timer. The numbers carry over from the old entry, and so does a pause.
local function replace(old, new)
  new.state, new.high, new.stopped = 'pending', old.high, old.stopped
  if old.paused and entries.isRunning(old) then new.paused = old.paused end
  return new
end

function transitions.start(entry, start, _, now, answers)
  local sequence = start.sequence
  if sequence then
    if sequence <= (entry.high or '') or sequence <= (entry.stopped or '') then return 'STALE' end
    entry.high = sequence
  end
  if not entries.isRunning(entry) then return 'STARTED', replace(entry, firstStageInHours(start, now, answers)) end

  local paused = entry.paused
  if start.restart and (paused or now) < (entry.limit or math.huge) then
    local restarted = firstStageInHours(start, now, answers, paused, entry.limit)
    if sequence and entry.limit then
      -- The lifetime is an earlier start's, which a late stop may still end.
      restarted.firstSequence = entry.firstSequence or entry.sequence or ''
      restarted.successor = firstStageInHours(start, now, answers, paused)
    end
    return 'RESTARTED', replace(entry, restarted)
  end
  if not sequence then return 'ALREADY_RUNNING' end
  entry.successor = firstStageInHours(start, now, answers, paused)
  return 'ALREADY_RUNNING', entry
end

-- A late stop has a number below the highest start. If it is at or above the start that the timer rests on, it would
-- have ended that one, so the successor takes over. A paused timer stays paused.
local function lateStop(entry)
  local successor = entry.successor
  if not successor or (entry.firstSequence or entry.sequence or '') > entry.stopped then return entry end
  if entries.hasSuccessorsDeadline(entry) then
    -- That deadline must not be delivered twice. Only the lifetime was the earlier start's.
    entry.limit, entry.firstSequence, entry.successor = successor.limit, nil, nil
    return entry
  end
  if successor.size and not successor.newPayload then successor.takesSuccessorPayload = true end
  return replace(entry, successor)
end

function transitions.stop(entry, stop, timer, now)
  local sequence = stop.sequence
  if sequence then
    if sequence <= (entry.stopped or '') then return 'STALE' end
    entry.stopped = sequence
    if entry.state == 'ended' and timer.remember > 0 then entry.at = math.max(entry.at or 0, now + timer.remember) end
    if sequence < (entry.high or '') then return 'STALE', lateStop(entry) end
  end
  if entry.state ~= 'ended' then
    return entry.state == 'firing' and 'FIRING' or 'STOPPED', entries.stopped(entry, timer, now)
  end
  if entry.successor then
    -- This stop also ends the highest start, which no late stop may bring back.
    entry.successor, entry.firstSequence = nil, nil
    return 'NOT_FOUND', entry
  end
  return 'NOT_FOUND', sequence and entry
end

function transitions.stopInGroup(entry, stop, timer, now)
  if entry.group ~= stop.group then return 0 end
  return 1, entries.stopped(entry, timer, now)
end

function transitions.pause(entry, _, _, now, answers)
  if entry.paused or not entries.isRunning(entry) then return 0 end
  local successor = entry.successor
  if entry.hours or entry.origin then include('lib/deadlines').pause(entry, entry.state == 'pending', now, answers) end
  if successor and (successor.hours or successor.origin) then
    include('lib/deadlines').pause(successor, true, now, answers)
  end
  entry.paused = now
  return 1, entry
end

-- Moves the times of a paused entry and its successor, so that each is as far ahead now as it was at the pause.
local function endPause(entry, now, answers)
  local paused, successor = entry.paused, entry.successor
  local function shift(time) return time and now + math.max(0, time - paused) end
  local function shiftOrigin(origin) return origin and math.max(0, origin + now - paused) end
  entry.paused, entry.limit, entry.origin = nil, shift(entry.limit), shiftOrigin(entry.origin)
  if entry.state == 'pending' then entry.due = shift(entry.due) end
  if entry.state == 'retrying' then entry.at = shift(entry.at) end
  if successor then
    successor.due, successor.limit = shift(successor.due), shift(successor.limit)
    successor.origin = shiftOrigin(successor.origin)
    if successor.hours then include('lib/deadlines').resume(successor, now, answers) end
    -- An event's id is made of its deadline, so a successor that is overdue too must not get the entry's.
    if successor.due == now then successor.due = now - 1 end
  end
end

function transitions.resume(entry, _, _, now, answers)
  if not entry.paused then return 0 end
  endPause(entry, now, answers)
  if entry.hours and entry.state == 'pending' then include('lib/deadlines').resume(entry, now, answers) end
  return 1, entry
end

function transitions.reschedule(...) return include('lib/reschedules').apply(...) end

-- What is due already keeps its place in a backlog, unless the timer `lapses` and might then not deliver it.
function transitions.fireNow(entry, command, _, now, answers)
  if entry.state ~= 'pending' and entry.state ~= 'retrying' then return 0 end
  if entry.paused then endPause(entry, now, answers) end
  if entry.state == 'retrying' then
    entry.at = math.min(entry.at, now)
  elseif entry.due > now or command.lapses then
    entry.due, entry.since, entry.span, entry.ticket = now, nil, nil, nil
  end
  return 1, entry
end

-- The first command of a call that counts from an earlier `time`, and has the `known` answers of lib/open-time.
function transitions.asOf() return 1 end

-- Returns the time that a command of such a call counts from, or nil for the present. It is never before a pause.
function transitions.timeOf(command, entry, asOf)
  return command.countsTime and math.max(asOf.time, entry.paused or 0) or nil
end

function transitions.replay(entry, _, _, now)
  if entry.state ~= 'dead' then return 0 end
  entry.state, entry.at, entry.attempt, entry.failures, entry.error = 'retrying', now, nil, nil, nil
  return 1, entry
end

function transitions.discard(entry, _, timer, now)
  if entry.state ~= 'dead' then return 0 end
  return 1, entries.finished(entry, timer, now, false)
end

-- Takes in a change that was made outside the store: ends the timer, and starts a new one if the change has a `time`.
function transitions.import(entry, change, timer, now)
  local _, stopped = transitions.stop(entry, change, timer, now)
  if not change.time then return 1, stopped end
  local started = firstStage(change, now, now)
  if change.absolute then started.due = change.time end -- It stands even if it has passed, or lies past the lifetime.
  return 1, replace(stopped or entry, started)
end

-- The result is state, stage, deadline, remaining time and attempt, or 0 if there is no timer. A deadline in business
-- hours adds their name, and the latest deadline that a resume could give or -1. StoredStatus.java finishes that.
function transitions.status(entry, _, _, now)
  local state, due, remaining = entry.state, entry.due, 0
  if state == 'ended' then
    if (entry.fired or 0) <= now then return 0 end
    state = 'fired'
  elseif state == 'pending' or state == 'retrying' then
    remaining = math.max(0, (state == 'pending' and due or entry.at) - (entry.paused or now))
    if entry.paused and state == 'pending' then due = now + remaining end
    if entry.paused then state = 'paused' end
  end
  local status = { string.upper(state), entry.stage or '', due, remaining, entry.attempt or 0 }
  if entry.hours and entry.state == 'pending' then
    local limit = entry.paused and entry.capped and entry.limit
    status[6], status[7] = entry.hours, limit and now + math.max(0, limit - entry.paused) or -1
  end
  return status
end

return transitions
