-- The fast path: starts and stops of timers that are absent or just wait for their deadline, with a number that is
-- higher than any before, or with none. It is only an optimisation. FastPathTest shows that it stores what the model
-- would, and anything else is left to the model. It makes no table for a call, as those cost more than all the rest.
--
-- FastStep.java makes a timer's `steps`, which have these values for each of its `ids`:
--   stops              whether it stops the timer; 1 if it also wants the record that it ends, after the letter 'M'
--   high, low          the sequence number, as two numbers that compare as it does; 0 and 0 for none
--   countdown          false unless it then starts the timer: what follows the times, which is only copied
--   kind, restarts     the kind of record that this start makes, and whether it restarts
--   span, earliest     it is due after the span, but not before `earliest`
--   asOf               the time that the span counts from, or false for now
--   validFrom          false, or the start of the seconds for which a deadline in business hours holds
local format = include('lib/format')
local saves = include('lib/saves')

local fastCalls = {}

local STEP_LENGTH, FORECAST_SPAN = 10, 4000000 -- As in FastStep.java and DeadlineForecast.java.
local HEADER, NUMBERS_RECORD, WAITING_RECORD = '>BI5I4I5I4', '>BI5I4I5I4I7', '>BI5I4I5I4c0I7I7c0'
local HEADER_LENGTH = format.HEADER_LENGTH
local byte, max, pack, unpackBytes = string.byte, math.max, struct.pack, struct.unpack

-- The timer at hand. It runs if it has a `dueAt`.
local kind, startHigh, startLow, stopHigh, stopLow, forgetAt, dueAt, stage, group, headEnd, listsStages

-- Returns false if the timer is not for the fast path.
local function open(record, score, now)
  kind, startHigh, startLow, stopHigh, stopLow = format.PLAIN, 0, 0, 0, 0
  forgetAt, dueAt, stage, group, listsStages = 0, score and tonumber(score), '', '', false
  if not record then return not dueAt or (dueAt >= format.PENDING and dueAt < format.RETRYING) end
  if #record == HEADER_LENGTH + 7 and byte(record) == format.NUMBERS then
    kind, startHigh, startLow, stopHigh, stopLow, forgetAt = unpackBytes(NUMBERS_RECORD, record)
    if forgetAt <= now then
      startHigh, startLow, stopHigh, stopLow = 0, 0, 0, 0
    end
    return true
  end
  local _
  dueAt, stage, group, headEnd, _, listsStages = format.head(record)
  if not dueAt then return false end
  kind, startHigh, startLow, stopHigh, stopLow = unpackBytes(HEADER, record)
  return kind ~= format.HEADED
end

local function isAbove(high, low, thanHigh, thanLow) return high > thanHigh or (high == thanHigh and low > thanLow) end

local function withNote(notes, shard, action, nextAt, high, low)
  local instance = shard.request.instance
  notes = notes or {}
  -- stylua: ignore
  notes[#notes + 1] = pack('>Bc0I7I7Bc0I5I4Bc0I2',
    #action, action, shard.now, nextAt, #stage, stage, high, low, #instance, instance, 0)
  return notes
end

local function stop(timer, now, high, low)
  if high > 0 then
    stopHigh, stopLow = high, low
  end
  if dueAt or high > 0 then forgetAt = max(forgetAt, now + timer.remember) end
  if forgetAt <= now then
    startHigh, startLow, stopHigh, stopLow = 0, 0, 0, 0
  end
  dueAt = false
end

-- Returns the record and the score of a timer that does not run.
local function ended()
  if startHigh == 0 and stopHigh == 0 then return false, false end
  return pack(NUMBERS_RECORD, format.NUMBERS, startHigh, startLow, stopHigh, stopLow, forgetAt), format.ENDED + forgetAt
end

-- Returns the record of a timer that waits, from the bytes before its last countdown and from that one.
local function waiting(before, anchor, deadline, countdown)
  if kind == format.PLAIN and startHigh == 0 and stopHigh == 0 then return false end
  -- stylua: ignore
  return pack(WAITING_RECORD,
    max(kind, format.WAITING), startHigh, startLow, stopHigh, stopLow, before, anchor, deadline, countdown)
end

-- Works out the step of the timer at hand, and stores nothing. Returns nothing if it is not for the fast path.
-- Otherwise returns the first letters of its results, the new record and score, and the notes.
local function decide(shard, timer, place)
  local stops, high, low, countdown, newKind, restarts, span, earliest, asOf, validFrom =
    unpack(timer.steps, STEP_LENGTH * (place - 1) + 1, STEP_LENGTH * place)
  local record, now = timer.records[place], shard.now
  if validFrom and (now < validFrom or now > validFrom + FORECAST_SPAN) then return end
  if high > 0 and not (isAbove(high, low, startHigh, startLow) and isAbove(high, low, stopHigh, stopLow)) then
    return
  end

  local letters, notes = '', false
  if stops then
    letters, notes = dueAt and 'S' or 'N', dueAt and timer.keepHistory and withNote(nil, shard, 'stopped', 0, high, low)
    if stops == 1 and dueAt and record then letters = pack('>c0I4c0', 'M', #record, record) end
    stop(timer, now, high, low)
    if not countdown then
      local left, score = ended()
      return letters, left, score, notes
    end
  end

  local anchor, newStage, newGroup = asOf or now, unpackBytes('Bc0Bc0', countdown)
  local deadline = max(anchor + span, earliest)
  if high > 0 then
    startHigh, startLow = high, low
  end
  if dueAt and not restarts then
    if high == 0 then return 'A', record, dueAt end
    if not record or (newGroup ~= '' and newGroup ~= group) then return end
    return 'A', waiting(string.sub(record, HEADER_LENGTH + 1, headEnd), anchor, deadline, countdown), dueAt
  end
  -- A restart has to respect a lifetime, and to keep a group that it does not name.
  local ran = dueAt
  if ran and (kind == format.LIMITED or (newGroup == '' and group ~= '')) then return end
  kind, dueAt, stage, group = newKind, deadline, newStage, newGroup
  notes = timer.keepHistory and withNote(notes, shard, ran and 'restarted' or 'started', dueAt, high, low)
  return letters .. (ran and 'R' or 'S'), waiting('', anchor, dueAt, countdown), dueAt, notes
end

-- Returns the group in whose queue the timer at hand waits, and its deadline.
local function queuePlace()
  if dueAt and group ~= '' then return group, dueAt end
end

local function saveQueuePlace(timer, id, change, save, inGroup, time)
  local listing = format.listing(format.QUEUED, time, id)
  save(timer, listing)
  save(timer, inGroup .. listing)
  saves.queue(timer, inGroup, change, time)
end

-- Applies the call's steps, from the one for its nth timer on, if all of them are for the fast path. Each is saved only
-- once the later ones have been decided. Returns their letters, or nil if it has changed nothing.
function fastCalls.apply(shard, call, n)
  local timer = call[n]
  local place = timer.place
  local id, stored = timer.ids[place], timer.records[place]
  if not open(stored, timer.scores[place], shard.now) then return nil end
  local listedStages, oldGroup, oldTime = listsStages, queuePlace()
  local letters, record, score, notes = decide(shard, timer, place)
  local newGroup, newTime = queuePlace()
  local laterLetters = letters and (not call[n + 1] and '' or fastCalls.apply(shard, call, n + 1))
  if not laterLetters then return nil end

  if record ~= stored then saves.record(timer, id, record) end
  if oldGroup and (oldGroup ~= newGroup or oldTime ~= newTime) then
    saveQueuePlace(timer, id, 'left', saves.unlist, oldGroup, oldTime)
  end
  -- An unchanged record gets its place again too, which puts back a timer whose key has been evicted or deleted.
  if newGroup then
    saveQueuePlace(timer, id, 'entered', saves.list, newGroup, newTime)
    if not oldGroup and (stored or timer.scores[place]) then saves.score(timer, id, false) end
  elseif record or stored or (letters ~= 'A' and letters ~= 'N') then
    saves.score(timer, id, score)
  end
  if letters ~= 'A' then
    if listedStages then include('lib/stage-lists').each(timer, id, stored, saves.unlist) end
    if timer.listsStages and record then include('lib/stage-lists').each(timer, id, record, saves.list) end
  end
  if notes then saves.history(timer, { id = id, notes = notes }) end
  return letters .. laterLetters
end

return fastCalls
