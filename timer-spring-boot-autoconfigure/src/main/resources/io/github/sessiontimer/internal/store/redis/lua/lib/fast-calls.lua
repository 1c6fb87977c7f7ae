-- The fast path: starts and stops of timers that are absent or just wait for their deadline, with a number that is
-- higher than any before, or with none. It is only an optimisation. FastPathTest shows that it stores what the model
-- would, and anything else is left to the model.
--
-- FastCall.java makes a call's `number`, `asOf` and `steps`. A stop is { slot }. A start is { slot, span, earliest,
-- restarts, kind, stage, group, body }. It is due after the span but not before `earliest`. The body is only copied.
local format = include('lib/format')
local saves = include('lib/saves')

local fastCalls = {}

local NO_NUMBER = format.NO_NUMBER

-- A number is a byte that says whether there is one, and eight that sort as it does.
local function isAbove(number, other)
  local high, low = struct.unpack('>I5I4', number)
  local otherHigh, otherLow = struct.unpack('>I5I4', other)
  return high > otherHigh or (high == otherHigh and low > otherLow)
end

local function listingOf(slot, id)
  return slot.dueAt and slot.group ~= '' and slot.group .. format.listing('p', slot.dueAt, id)
end

-- Returns a session's timer, or nil if it is not for the fast path. It runs if it has a `dueAt`.
local function open(record, score, now)
  -- stylua: ignore
  local slot = {
    highestStart = NO_NUMBER, highestStop = NO_NUMBER, forgetAt = 0, kind = format.PLAIN, dueAt = false, stage = '',
    group = '', current = false, successor = '', listing = false, changed = false,
  }
  if not record then
    slot.dueAt = score and tonumber(score)
    return (not score or (slot.dueAt >= format.PENDING and slot.dueAt < format.RETRYING)) and slot or nil
  end
  local kind = string.byte(record)
  if kind == format.NUMBERS and #record == format.HEADER_LENGTH + 7 then
    local highestStart, highestStop, forgetAt = struct.unpack('>xc9c9I7', record)
    if forgetAt > now then
      slot.highestStart, slot.highestStop, slot.forgetAt = highestStart, highestStop, forgetAt
    end
    return slot
  end
  local dueAt, stage, group, _, last = format.head(record)
  if not dueAt or kind == format.HEADED then return nil end
  slot.highestStart, slot.highestStop = struct.unpack('>xc9c9', record)
  slot.kind, slot.dueAt, slot.stage, slot.group = kind, dueAt, stage, group
  slot.current, slot.successor = string.sub(record, format.HEADER_LENGTH + 1, last), string.sub(record, last + 1)
  return slot
end

local function note(slot, request, now, nextAt, action, number)
  local stage, instance = slot.stage, request.instance
  slot.notes = slot.notes or {}
  -- stylua: ignore
  table.insert(slot.notes, struct.pack(
    '>Bc0I7I7Bc0c9Bc0I2', #action, action, now, nextAt, #stage, stage, number or NO_NUMBER, #instance, instance, 0))
end

-- Each step returns the first letter of its result, or nil if it is not for the fast path after all.
local function start(shard, timer, call, slot, step)
  local _, span, earliest, restarts, kind, stage, group, body = unpack(step)
  local from, runs = call.asOf or shard.now, slot.dueAt
  local joins = runs and not restarts
  if runs and restarts and slot.kind == format.LIMITED then return nil end
  if joins and call.number and (not slot.current or (group ~= '' and group ~= slot.group)) then return nil end
  if runs and restarts and group == '' then group = slot.group end

  local dueAt = math.max(from + span, earliest)
  local countdown = struct.pack(format.COUNTDOWN, from, dueAt, #stage, stage, #group, group, 0, '', #body) .. body
  -- A start that changes nothing is saved too, which puts back a timer that somebody has taken out of the schedule.
  slot.highestStart, slot.changed = call.number or slot.highestStart, slot.changed or not joins or slot.current
  if joins then
    slot.successor = call.number and countdown or slot.successor
    return 'A'
  end
  slot.kind, slot.dueAt, slot.stage, slot.group, slot.current, slot.successor = kind, dueAt, stage, group, countdown, ''
  slot.forgetAt = 0
  if timer.keepHistory then
    note(slot, shard.request, shard.now, dueAt, runs and 'restarted' or 'started', call.number)
  end
  return runs and 'R' or 'S'
end

local function stop(shard, timer, call, slot)
  local ran = slot.dueAt
  if ran or call.number then
    slot.highestStop, slot.dueAt, slot.changed = call.number or slot.highestStop, false, true
    slot.forgetAt = math.max(slot.forgetAt, shard.now + timer.remember)
    if slot.forgetAt <= shard.now then
      slot.highestStart, slot.highestStop = NO_NUMBER, NO_NUMBER
    end
  end
  if ran and timer.keepHistory then note(slot, shard.request, shard.now, 0, 'stopped', call.number) end
  return ran and 'S' or 'N'
end

local function save(timer, id, slot, stored)
  local hasNumbers, record, score = slot.highestStart ~= NO_NUMBER or slot.highestStop ~= NO_NUMBER, false, slot.dueAt
  if slot.dueAt and (hasNumbers or slot.kind ~= format.PLAIN or slot.group ~= '') then
    local kind = string.char(math.max(slot.kind, format.WAITING))
    record = kind .. slot.highestStart .. slot.highestStop .. slot.current .. slot.successor
  elseif hasNumbers then
    record = struct.pack('>Bc9c9I7', format.NUMBERS, slot.highestStart, slot.highestStop, slot.forgetAt)
    score = format.ENDED + slot.forgetAt
  end
  saves.score(timer, id, score)
  if record ~= stored then saves.record(timer, id, record) end
  local listing = listingOf(slot, id)
  if slot.listing and slot.listing ~= listing then saves.unlist(timer, slot.listing) end
  if listing and slot.listing ~= listing then saves.list(timer, listing) end
  if slot.notes then saves.history(timer, { id = id, notes = slot.notes }) end
end

-- Returns a letter for each step, or nil if it has changed nothing and the model must decide.
function fastCalls.apply(shard, call)
  local timers, slots, results = shard.request.timers, {}, ''
  if call.validUntil and (shard.now < call.validFrom or shard.now > call.validUntil) then return nil end
  for n, place in ipairs(call.places) do
    local timer = timers[call.timers[n]]
    local slot = open(timer.records[place], timer.scores[place], shard.now)
    if not slot then return nil end
    if call.number and not (isAbove(call.number, slot.highestStart) and isAbove(call.number, slot.highestStop)) then
      return nil
    end
    slots[n], slot.listing = slot, listingOf(slot, call.id)
  end
  for _, step in ipairs(call.steps) do
    local result = (step[2] and start or stop)(shard, timers[call.timers[step[1]]], call, slots[step[1]], step)
    if not result then return nil end
    results = results .. result
  end
  for n, slot in ipairs(slots) do
    local timer = timers[call.timers[n]]
    if slot.changed then save(timer, call.id, slot, timer.records[call.places[n]]) end
  end
  return results
end

return fastCalls
