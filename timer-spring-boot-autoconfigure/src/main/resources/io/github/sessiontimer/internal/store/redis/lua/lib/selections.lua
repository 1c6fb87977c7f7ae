-- Says where the timers of a list are found. A selection has a `state`, and may have a `group` and `dueBefore`.
local indexes = include('lib/indexes')
local ranges = include('lib/ranges')

local selections = {}

local END_OF_TIME = 9e15

-- Lists of pending and of paused timers simply end at `dueBefore`. In the others, each entry has to be asked.
local function asksEachDeadline(selection)
  return selection.dueBefore and selection.state ~= 'pending' and selection.state ~= 'paused'
end

local function parkedRetries(keys) return ranges.ofIndex(keys.index, '', 'retrying', END_OF_TIME) end

-- Returns ranges that hold all of the selection. They may hold more, which `includes` leaves out.
function selections.rangesOf(selection, keys, now)
  local state, before = selection.state, END_OF_TIME
  if selection.dueBefore and not asksEachDeadline(selection) then
    before = state == 'paused' and math.max(0, selection.dueBefore - now) or selection.dueBefore
  end
  if selection.group or state == 'paused' then
    return { ranges.ofIndex(keys.index, selection.group or '', state, before) }
  elseif state == 'pending' then
    return { ranges.ofScores(keys.due, before), unpack(ranges.ofQueue(keys, before)) }
  elseif state == 'retrying' then
    return { ranges.ofScores(keys.leases, before), parkedRetries(keys) }
  end
  return { ranges.ofScores(state == 'dead' and keys.dead or keys.leases, before) }
end

-- Returns whether the entry that was found at this place belongs to the selection.
function selections.includes(selection, place, entry)
  local state, time = indexes.placeOf(entry)
  if state ~= selection.state or (asksEachDeadline(selection) and entry.due >= selection.dueBefore) then
    return false
  end
  if not place.member then return true end
  -- A member of the index may be stale.
  if selection.group then return time == place.time and entry.group == selection.group end
  return time == place.time and (state == 'paused' or entry.parked)
end

-- Returns the size of the selection, or nil if only reading its entries can tell.
function selections.size(selection, keys, now)
  local state, size = selection.state, 0
  if asksEachDeadline(selection) then return nil end
  if not selection.group then
    -- Firing and retrying timers share `leases`, and the queue may hold retries beside the pending.
    if state == 'firing' or state == 'retrying' then return nil end
    if state == 'pending' then size = -parkedRetries(keys).count() end
    if size < 0 and selection.dueBefore then return nil end
  end
  for _, range in ipairs(selections.rangesOf(selection, keys, now)) do
    size = size + range.count()
  end
  return math.max(0, size)
end

return selections
