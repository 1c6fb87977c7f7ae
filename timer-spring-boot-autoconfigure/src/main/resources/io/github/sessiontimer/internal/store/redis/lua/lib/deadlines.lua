-- Sets the deadlines of entries that count in business hours, or count their stages from the start. Deadlines.java does
-- the same for the store in memory. Nothing here touches Redis or the clock; lib/open-time describes `answers`.
--
-- While an entry is paused, its `due` is `paused` plus the open time that is left. So a paused entry needs no calendar,
-- whatever is done to it, until it is resumed.
local openTime = include('lib/open-time')

local deadlines = {}

local function cut(entry, due, limit)
  entry.due, entry.capped = math.min(due, limit or due), entry.hours and limit and true or nil
end

-- Sets the deadline to a span after `from`, but not past `limit` if one is given.
function deadlines.set(entry, from, span, limit, answers)
  local hours = not entry.paused and entry.hours or nil
  entry.since, entry.span = hours and from, hours and span
  cut(entry, openTime.plus(answers, hours, from, span), limit)
end

-- Sets the deadline to a given time, but not past the entry's lifetime. `paused` is the time of a pause, if any.
function deadlines.setAt(entry, time, now, paused, answers)
  entry.since, entry.span = nil, nil
  cut(entry, paused and paused + openTime.between(answers, entry.hours, now, time) or math.max(now, time), entry.limit)
end

-- Turns the deadline of a new first stage, which has been counted as if all time were open, into the real one.
function deadlines.countFirstStage(first, start, now, paused, answers)
  if start.absolute then return deadlines.setAt(first, start.time, now, paused, answers) end
  if paused then return cut(first, first.due, first.limit) end
  first.since, first.span = now, start.time
  cut(first, openTime.forecast(start, now) or openTime.plus(answers, first.hours, now, start.time), first.limit)
end

-- Gives an `origin` to an entry that was started without `stages-from: start`, as its deadline suggests.
function deadlines.ensureOrigin(entry, stage)
  entry.origin = entry.origin or math.max(0, entry.due - (stage and stage.after or 0))
end

-- Returns from when a stage counts, and for how long, under `stages-from: start`.
function deadlines.fromStart(entry, stage) return entry.origin, math.max(0, stage.after - (entry.used or 0)) end

-- Returns the deadline that a stage would get under `stages-from: start`.
function deadlines.ofStage(entry, stage, answers)
  return openTime.plus(answers, not entry.paused and entry.hours, deadlines.fromStart(entry, stage))
end

-- Returns what is left of the open time that the deadline was set with, going by the calendar as it is now.
function deadlines.spanLeft(entry, now, answers)
  if entry.paused then return math.max(0, entry.due - entry.paused) end
  if not (entry.since and entry.span) then return openTime.between(answers, entry.hours, now, entry.due) end
  return math.max(0, entry.span - openTime.between(answers, entry.hours, entry.since, now))
end

-- Stops the clock of an entry or a successor, just before it is marked as paused. `waits` says that `due` is to come.
function deadlines.pause(entry, waits, now, answers)
  if entry.origin then
    entry.used, entry.origin = (entry.used or 0) + openTime.between(answers, entry.hours, entry.origin, now), now
  end
  if entry.hours and waits and entry.due > now then
    -- A deadline that the lifetime has cut says nothing of how much open time is left.
    local isCut = entry.due == entry.limit
    entry.due = now
      + (isCut and deadlines.spanLeft(entry, now, answers) or openTime.between(answers, entry.hours, now, entry.due))
  end
  entry.since, entry.span = nil, nil
end

-- Counts in open time what is left of an entry or a successor, once its pause has ended and its times have moved.
function deadlines.resume(entry, now, answers)
  deadlines.set(entry, now, entry.due - now, entry.capped and entry.limit, answers)
end

return deadlines
