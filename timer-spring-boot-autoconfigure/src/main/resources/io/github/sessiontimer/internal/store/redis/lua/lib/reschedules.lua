-- What a reschedule does to one entry. Reschedules.java does the same for the store in memory. It is a transition like
-- those of lib/call-transitions. The change has `declared` (see lib/stages) and what it sets: `time` and `absolute`,
-- `stages`, `hours`, `group` and `payload`.
local deadlines = include('lib/deadlines')
local entries = include('lib/entries')
local stages = include('lib/stages')

local reschedules = {}

-- The stage begins anew, due when its next attempt would have been.
local function endRetries(entry)
  entry.state, entry.due, entry.at, entry.attempt, entry.failures = 'pending', entry.at, nil, nil, nil
  entry.since, entry.span, entry.capped, entry.ticket, entry.parked = nil, nil, nil, nil, nil
end

-- Moves the deadline of a pending entry, and returns whether it has. `newAfter` says that its `after` has changed.
local function move(entry, change, stage, newAfter, now, answers)
  local from, fromStart = entry.paused or now, change.declared.fromStart and stage
  local left = change.hours and not (change.time or newAfter or fromStart) and deadlines.spanLeft(entry, now, answers)
  entry.hours = change.hours or entry.hours

  if change.absolute then
    deadlines.setAt(entry, change.time, now, entry.paused, answers)
  elseif change.time or left then
    deadlines.set(entry, from, change.time or left, entry.limit, answers)
  elseif newAfter and not fromStart then
    deadlines.set(entry, from, stage.after, entry.limit, answers)
  elseif fromStart and (newAfter or change.hours) then
    local origin, span = deadlines.fromStart(entry, stage)
    deadlines.set(entry, origin, span, entry.limit, answers)
  elseif fromStart and change.stages and stage.next and deadlines.ofStage(entry, stage.next, answers) < entry.due then
    -- The next stage has been brought forward past this one, which must not hold it up.
    local origin, span = deadlines.fromStart(entry, stage.next)
    deadlines.set(entry, origin, span, entry.limit, answers)
  else
    return false
  end
  return true
end

function reschedules.apply(entry, change, timer, now, answers)
  if not entries.isRunning(entry) then return 0 end
  local before = change.declared.fromStart and stages.current(change.declared, entry)
  if change.declared.fromStart then deadlines.ensureOrigin(entry, before) end
  if change.stages then entry.stages = stages.merge(entry.stages, change.stages) end
  entry.group = change.group or entry.group
  if change.payload then
    entry.size, entry.newPayload, entry.takesSuccessorPayload = #change.payload, change.payload, nil
  end

  local stage = stages.current(change.declared, entry)
  if entry.state == 'firing' then
    entry.hours = change.hours or entry.hours
    if stage and not stage.next then entry.hasNextStage = nil end
    return 1, entry
  end

  local newAfter = stage and stages.parse(change.stages)[stage.name]
  if newAfter == stages.SKIPPED then
    stage = stage.next
    if not stage then return 1, entries.finished(entry, timer, now, false) end
    entry.stage, entry.attempt = stage.name, nil
  end
  if newAfter then entry.timeout = nil end
  if entry.state == 'retrying' then endRetries(entry) end
  -- A stage that a later one has brought forward goes back when that one is put off or skipped.
  local goesBack = before and stage.after > before.after
  if move(entry, change, stage, newAfter or goesBack, now, answers) then
    entry.due, entry.ticket, entry.parked = math.max(entry.due, entry.paused or now), nil, nil
  end
  return 1, entry
end

return reschedules
