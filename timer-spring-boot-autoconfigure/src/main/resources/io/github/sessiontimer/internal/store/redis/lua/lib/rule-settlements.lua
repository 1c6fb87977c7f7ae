-- Ends the deliveries of entries that have their own stages or business hours, or count their stages from the start.
-- RuleSettlements.java does the same for the store in memory. Nothing here touches Redis or the clock.
--
-- What follows a stage is decided here, not by the instance, as a reschedule may change it while the handler runs.
local deadlines = include('lib/deadlines')
local stages = include('lib/stages')
local transitions = include('lib/delivery-transitions')

local ruleSettlements = {}

-- Counted from the start, a stage may be overdue already. It is then due no earlier than the one before it was.
local function advance(entry, stage, jitter, timer, now, answers)
  local earliest, from, span = entry.due, entry.paused or now, stage.after
  if timer.declared.fromStart then
    from, span = deadlines.fromStart(entry, stage)
  end
  transitions.advance(entry, { stage = stage.name, delay = 0 }, timer, now)
  deadlines.set(entry, from, span + jitter, nil, answers)
  if timer.declared.fromStart then entry.due = math.max(entry.due, earliest) end
  return entry
end

-- Open time never passes faster than all time, so the calendar is asked only if that leaves the answer open.
local function isDueBy(entry, stage, time, answers)
  local from, span = deadlines.fromStart(entry, stage)
  return from + span <= time and deadlines.ofStage(entry, stage, answers) <= time
end

-- A snooze that would hold up `following` ends its stage instead.
local function defer(entry, settlement, following, timer, now, answers)
  local due = entry.due
  transitions.defer(entry, settlement, timer, now)
  deadlines.set(entry, entry.paused or now, settlement.delay, settlement.withinLifetime and entry.limit or nil, answers)
  if following and settlement.withinLifetime and isDueBy(entry, following, entry.due, answers) then
    entry.due = due
    return advance(entry, following, 0, timer, now, answers)
  end
  return entry
end

local function givesUp(entry, settlement, following, now, answers)
  if settlement.keepsStage then return false end
  return settlement.op == 'bury'
    or (settlement.op == 'retry' and isDueBy(entry, following, (entry.paused or now) + settlement.delay, answers))
end

-- Returns the entry to store, and true if a failed stage has been given up. `timer.declared` is as in lib/stages.
function ruleSettlements.apply(entry, settlement, timer, now, answers)
  local stage = stages.current(timer.declared, entry)
  local following = stage and stage.next
  -- Only a stage that is counted from the start has a deadline before the one ahead of it has ended.
  local waiting = timer.declared.fromStart and following
  if waiting then deadlines.ensureOrigin(entry, stage) end

  if settlement.op == 'advance' then
    if not following then return transitions.finish(entry, { fired = true }, timer, now) end
    return advance(entry, following, settlement.jitter or 0, timer, now, answers)
  elseif settlement.op == 'defer' then
    return defer(entry, settlement, waiting, timer, now, answers)
  elseif waiting and givesUp(entry, settlement, waiting, now, answers) then
    return advance(entry, waiting, 0, timer, now, answers), true
  end
  return transitions[settlement.op](entry, settlement, timer, now)
end

return ruleSettlements
