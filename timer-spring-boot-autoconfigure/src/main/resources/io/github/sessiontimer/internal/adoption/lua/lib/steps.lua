-- The two steps around a call to the store: `look` before it, and `updateMarkers` after it. Each takes the state from
-- ledger.open, the session id, and the set of that id's spellings. OldSetSync.java explains how they fit together.
local ledger = include('lib/ledger')
local markers = include('lib/markers')
local times = include('lib/times')

local steps = {}

local TEN_YEARS = 3653 * 86400e6

-- Reads an entry's score as milliseconds or as seconds. Only one of the two can be within ten years of now.
local function deadlineOfEntry(score, now)
  for _, unit in ipairs({ 1000, 1000000 }) do
    if math.abs(score * unit - now) <= TEN_YEARS then return math.floor(score * unit + 0.5) end
  end
end

-- Drops the holds that have run out, and the caller's own if it has one.
local function releaseHolds(record, now, ownHold)
  local kept = {}
  for hold, ends in pairs(record.holds or {}) do
    if hold ~= ownHold and ends > now then kept[hold] = ends end
  end
  record.holds = next(kept) and kept or nil
end

-- Returns whether an old instance has removed one of the session's markers, and the entries that old instances wrote.
local function findOldWrites(set, record, spellings)
  local stopped, entries = false, {}
  for member in pairs(spellings) do
    local score = markers.scoreOf(set, member)
    if record.members[member] and not score then stopped = true end
    if score and not markers.isMarkerScore(score) then table.insert(entries, member) end
  end
  return stopped, entries
end

-- Returns the deadline to adopt, and the name of a SkipReason or '' for none.
local function deadlineToAdopt(state, entries)
  if #entries == 0 then return nil, '' end
  if #entries > 1 then return nil, 'TWO_SPELLINGS' end
  local deadline = deadlineOfEntry(markers.scoreOf(state.set, entries[1]), state.now)
  return deadline, deadline and '' or 'SCORE'
end

-- Notes what old instances have done since the last look. The kind of call is read, write, start or stop.
-- Returns the version, the change or 0, its deadline or 0, why an entry is skipped or '', and the hold or 0.
function steps.look(state, sessionId, spellings, callKind, holdFor)
  local set, record = state.set, ledger.load(state, sessionId)
  local loadedVersion = record.version
  for member in pairs(record.members) do
    spellings[member] = true
  end
  local stopped, entries = findOldWrites(set, record, spellings)
  local deadline, skipReason = deadlineToAdopt(state, entries)

  if deadline or stopped then
    markers.removeAll(set, record)
    record.version = ledger.nextVersion(state)
    record.change, record.deadline = record.version, deadline
  end
  if deadline then
    record.members[entries[1]] = true
    ledger.save(state, sessionId, record)
    markers.put(set, entries[1], deadline)
  elseif callKind == 'stop' and #entries > 0 then
    redis.call('ZREM', set, unpack(entries))
  end

  if callKind == 'start' and not next(record.members) then markers.addAll(set, record, spellings, state.now) end
  if callKind ~= 'read' and (record.version > 0 or next(record.members)) then
    record.version, record.open = ledger.nextVersion(state), true
  end
  local hold = callKind == 'start' and record.version or 0
  if hold > 0 then
    releaseHolds(record, state.now)
    record.holds = record.holds or {}
    record.holds[times.digits(hold)] = state.now + holdFor
  end
  if record.version ~= loadedVersion then ledger.save(state, sessionId, record) end
  return { record.version, record.change or 0, record.deadline or 0, skipReason, hold }
end

-- Makes the markers agree with what the store answered after the look that returned this version: the timer's deadline,
-- or 0 if it is over. Returns 1 if that answer may be out of date, so that the caller must look and ask again, else 0.
function steps.updateMarkers(state, sessionId, spellings, version, deadline, hold)
  local set, record = state.set, ledger.load(state, sessionId)
  deadline = tonumber(deadline)
  releaseHolds(record, state.now, hold)
  if record.version ~= tonumber(version) then
    if record.version > 0 then
      -- The call that has the current version may have found no timer, just before this caller started one.
      if deadline > 0 then record.version = ledger.nextVersion(state) end
      ledger.save(state, sessionId, record)
    end
    return { 1 }
  end
  if deadline == 0 and record.holds then
    -- The markers stay: another caller's start may still arrive, and that caller may crash before it puts them back.
    ledger.save(state, sessionId, record)
    return { 0 }
  end

  local hadNoMarkers = not next(record.members)
  if deadline == 0 then
    markers.removeAll(set, record)
  elseif hadNoMarkers then
    markers.addAll(set, record, spellings, deadline)
  end
  if not next(record.members) then
    ledger.remove(state, sessionId)
    return { 0 }
  end
  for member in pairs(record.members) do
    if markers.exists(set, member) then markers.put(set, member, deadline) end
  end
  ledger.save(state, sessionId, { version = ledger.nextVersion(state), members = record.members, holds = record.holds })
  return { hadNoMarkers and 1 or 0 }
end

return steps
