-- Takes a batch of steps, each for one session. A look comes before a call to the store, and a settle after it.
-- ARGV: for each step its name, the session id, three spellings of it (empty for none), and three arguments.
-- Reply: a list for each step.

local TEN_YEARS = 3653 * 86400e6

-- The empty member stays in the old set while the ledger has entries. If it is gone with every marker, the whole set
-- has been deleted, and that must not read as a stop of every timer.
local witnessed = scoreOf('')
local lastVersion = tonumber(redis.call('HGET', LEDGER, '')) or 0
redis.call('HDEL', LEDGER, '\255') -- A removal comes first, so that a full Redis still takes stops.
if not witnessed and hasEntries() then
  if redis.call('ZCOUNT', OLD, digits(MARKER), '(' .. digits(MARKER_END)) > 0 then
    witnessed = redis.call('ZADD', OLD, digits(MARKER), '')
  else
    redis.call('UNLINK', LEDGER)
  end
end

local function nextVersion()
  lastVersion = math.max(now, lastVersion + 1)
  return lastVersion
end

local function write(id, e)
  if not witnessed then witnessed = redis.call('ZADD', OLD, digits(MARKER), '') end
  redis.call('HSET', LEDGER, id, cmsgpack.pack(e))
end

local function markerScore(deadline) return digits(MARKER + math.ceil(deadline / 1000)) end

-- Nothing tells which spelling the old side uses for a session that it has not started, so each gets a marker.
local function mark(e, spellings, deadline)
  for member in pairs(spellings) do
    redis.call('ZADD', OLD, 'NX', markerScore(deadline), member)
    e.members[member] = isMarker(scoreOf(member)) or nil
  end
end

local function unmark(e)
  for member in pairs(e.members) do
    if isMarker(scoreOf(member)) then redis.call('ZREM', OLD, member) end
  end
  e.members = {}
end

-- Drops the caller's own hold, and those that have run out.
local function release(e, own)
  local kept = {}
  for hold, ends in pairs(e.holds or {}) do
    if hold ~= own and ends > now then kept[hold] = ends end
  end
  e.holds = next(kept) and kept or nil
end

-- Within ten years of now, a count of seconds cannot be taken for one of milliseconds.
local function deadlineOf(score)
  for _, unit in ipairs({ 1000, 1000000 }) do
    if math.abs(score * unit - now) <= TEN_YEARS then return math.floor(score * unit + 0.5) end
  end
end

local steps = {}

-- Notes what the old side has done since the last look. The intent is read, write, start or stop.
-- Returns the version, the change or 0, its deadline or 0, why an entry is left where it is or '', and the hold or 0.
function steps.look(id, spellings, intent, holdFor)
  local e = decode(redis.call('HGET', LEDGER, id))
  local version, stopped, entries = e.version, false, {}
  for member in pairs(e.members) do spellings[member] = true end
  for member in pairs(spellings) do
    local score = scoreOf(member)
    stopped = stopped or (e.members[member] and not score)
    if score and not isMarker(score) then table.insert(entries, member) end
  end
  local deadline = #entries == 1 and deadlineOf(scoreOf(entries[1])) or nil
  local flaw = (deadline or #entries == 0) and '' or #entries == 1 and 'SCORE' or 'TWO_SPELLINGS'

  if deadline or stopped then
    unmark(e)
    e.version = nextVersion()
    e.change, e.deadline = e.version, deadline
  end
  if deadline then
    e.members[entries[1]] = true
    write(id, e)
    redis.call('ZADD', OLD, markerScore(deadline), entries[1])
  elseif intent == 'stop' and #entries > 0 then
    redis.call('ZREM', OLD, unpack(entries))
  end
  if intent == 'start' and not next(e.members) then mark(e, spellings, now) end
  if intent ~= 'read' and (e.version > 0 or next(e.members)) then e.version, e.open = nextVersion(), true end
  local hold = intent == 'start' and e.version or 0
  if hold > 0 then
    release(e)
    e.holds = e.holds or {}
    e.holds[digits(hold)] = now + holdFor
  end
  if e.version ~= version then write(id, e) end
  return { e.version, e.change or 0, e.deadline or 0, flaw, hold }
end

-- Makes the markers agree with what the store said after the look that returned this version: the timer's deadline, or
-- 0 if it is over. Returns 1 if that may be out of date, so that the caller has to look and ask the store again.
function steps.settle(id, spellings, version, deadline, hold)
  local e = decode(redis.call('HGET', LEDGER, id))
  deadline = tonumber(deadline)
  release(e, hold)
  if e.version ~= tonumber(version) then
    if e.version > 0 then
      -- Whoever has this version may have found no timer, just before the caller started one.
      if deadline > 0 then e.version = nextVersion() end
      write(id, e)
    end
    return { 1 }
  end
  if deadline == 0 and e.holds then
    -- Another's start may yet arrive, and its caller may not live to put the markers back.
    write(id, e)
    return { 0 }
  end

  local unmarked = not next(e.members)
  if deadline == 0 then unmark(e) elseif unmarked then mark(e, spellings, deadline) end
  if not next(e.members) then
    redis.call('HDEL', LEDGER, id)
    return { 0 }
  end
  for member in pairs(e.members) do
    if isMarker(scoreOf(member)) then redis.call('ZADD', OLD, markerScore(deadline), member) end
  end
  write(id, { version = nextVersion(), members = e.members, holds = e.holds })
  return { unmarked and 1 or 0 }
end

local reply = {}
for i = 1, #ARGV, 8 do
  local spellings = { [ARGV[i + 2]] = true, [ARGV[i + 3]] = true, [ARGV[i + 4]] = true }
  spellings[''] = nil
  reply[#reply + 1] = steps[ARGV[i]](ARGV[i + 1], spellings, ARGV[i + 5], ARGV[i + 6], ARGV[i + 7])
end

redis.call('HSET', LEDGER, '', digits(nextVersion())) -- Always a write, so that WAIT has one to wait for.
if witnessed and not hasEntries() and isMarker(scoreOf('')) then redis.call('ZREM', OLD, '') end
return reply
