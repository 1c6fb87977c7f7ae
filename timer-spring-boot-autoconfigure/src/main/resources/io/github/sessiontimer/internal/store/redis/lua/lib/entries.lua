-- What the transitions of calls and of deliveries both need to know of an entry. Nothing here touches Redis.
local entries = {}

-- A running timer has a deadline still to come, so a start keeps it. A paused timer counts as running.
function entries.isRunning(entry)
  local state = entry.state
  return state == 'pending' or state == 'retrying' or (state == 'firing' and entry.hasNextStage)
end

-- Returns whether the entry has its successor's deadline already. That is so after a numbered restart, unless
-- `max-lifetime` has cut the deadline.
function entries.hasSuccessorsDeadline(entry)
  return entry.successor.sequence == entry.sequence and entry.limit and entry.successor.due <= entry.limit
end

-- Returns what is left of a timer that was stopped: its sequence numbers, for as long as they are remembered.
function entries.stopped(entry, timer, now)
  local isRemembered = (entry.high or entry.stopped) and timer.remember > 0
  return {
    state = 'ended',
    high = entry.high,
    stopped = entry.stopped,
    at = isRemembered and now + timer.remember or nil,
  }
end

-- Returns what is left of a timer that has ended without a stop. It keeps its successor, which a late stop from between
-- the two starts must still set going. If it has fired, it says so for `keepFired`.
function entries.finished(entry, timer, now, fired)
  local left = entries.stopped(entry, timer, now)
  if fired and timer.keepFired > 0 then
    left.fired, left.due, left.stage, left.attempt = now + timer.keepFired, entry.due, entry.stage, entry.attempt
    left.at = math.max(left.at or 0, left.fired)
  end
  if left.at and entry.successor and not entries.hasSuccessorsDeadline(entry) then
    left.successor, left.firstSequence = entry.successor, entry.firstSequence or entry.sequence
  end
  return left
end

-- Returns a copy that a transition can change without changing the entry.
function entries.copy(entry)
  local copy = {}
  for name, value in pairs(entry) do
    copy[name] = name == 'successor' and entries.copy(value) or value
  end
  return copy
end

return entries
