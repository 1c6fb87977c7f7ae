-- How one session's timer is read and written. docs/storage.md describes the record's fields.

local SUCCESSOR = '\255' -- Prefixes the payload of a start that is held in reserve. No UTF-8 text has this byte.
local MAX_REPLY_BYTES = 1048576

-- Nothing rolls back, so a key of the wrong type has to be found before the first write. Returns what is wrong.
local function checkTypes(t)
  if t.checked then return t.broken end
  t.checked = true
  for i, key in ipairs({ t.due, t.leases, t.queue, t.dead, t.ended, t.records, t.payloads }) do
    local wanted, found = i <= 5 and 'zset' or 'hash', redis.call('TYPE', key).ok
    if found ~= wanted and found ~= 'none' then
      t.broken = 'WRONGTYPE The key ' .. key .. ' holds a ' .. found .. ', not a ' .. wanted .. '. Rename or delete it.'
    end
  end
  return t.broken
end

-- The queue is sorted by its members' text: stage, deadline, ticket, session id.
local function queueBound(stage, time) return stage .. ' ' .. string.format('%016.0f', time) end

local function parseQueued(member)
  local stage, due, ticket, id = string.match(member, '^(%S*) (%d+) (%d+) (.*)$')
  return id, tonumber(due), tonumber(ticket), stage
end

-- Returns the one sorted set that lists an entry, with its member and score. Nothing lists a paused one.
local function place(t, id, e)
  local state = e.state
  if state == 'firing' then return t.leases, id, e.at end
  if state == 'dead' then return t.dead, id, e.at end
  if state == 'ended' then return e.at and t.ended, id, e.at end
  if e.paused then return nil end
  if e.parked or (e.ticket and state == 'pending') then
    return t.queue, queueBound(e.stage or '', e.due) .. string.format(' %016.0f ', e.ticket or 0) .. id, 0
  end
  if state == 'retrying' then return t.leases, id, e.at end
  return t.due, id, e.due
end

local fieldTypes

local function inRange(n) return n and n >= 0 and n < 2 ^ 62 end

local function wellTyped(fields)
  fieldTypes = fieldTypes or {
    state = 'string', stage = 'string', token = 'string', error = 'string',
    sequence = 'string', high = 'string', stopped = 'string', opener = 'string',
    due = 'number', at = 'number', paused = 'number', limit = 'number', timeout = 'number', size = 'number',
    ticket = 'number', attempt = 'number', failures = 'number', fired = 'number',
    more = 'boolean', begun = 'boolean', parked = 'boolean', successor = 'table',
  }
  for name, value in pairs(fields) do
    -- A field that a later release has added is carried along.
    if (fieldTypes[name] or type(value)) ~= type(value) then return false end
    if fieldTypes[name] == 'number' and not inRange(value) then return false end
  end
  return (fields.attempt or 0) < 2 ^ 31 and (fields.failures or 0) < 2 ^ 31 and not string.find(fields.stage or '', '%s')
end

-- Returns the entry that a record holds, or nothing if it is corrupt.
local function decode(raw)
  local token, due = string.match(raw, '^!(%w+) ([%d.e+]+)$')
  if token then return inRange(tonumber(due)) and { state = 'firing', token = token, due = tonumber(due), attempt = 1 } end
  local ok, e = pcall(cmsgpack.unpack, raw)
  if not (ok and type(e) == 'table' and wellTyped(e)) then return nil end
  if e.successor and not (wellTyped(e.successor) and e.successor.due) then return nil end
  local state = e.state
  local whole = (state == 'pending' and e.due)
    or (state == 'firing' and e.due and e.token and e.attempt)
    or ((state == 'retrying' or state == 'dead') and e.due and e.at)
    or (state == 'ended' and e.at and (e.due or not e.fired))
  return whole and e or nil
end

local buried = {} -- The dead letters that this script made by its own decision: session id, stage, error.

-- Makes a dead letter of a timer whose record cannot be used. Its payload stays.
local function quarantine(t, id, reason)
  local e = { state = 'dead', at = now, error = reason, due = tonumber(redis.call('ZSCORE', t.due, id)) }
  if not inRange(e.due) then e.due = now end
  local payload = redis.call('HGET', t.payloads, id)
  e.size = payload and #payload or nil
  redis.call('HSET', t.records, id, cmsgpack.pack(e))
  redis.call('ZADD', t.dead, digits(now), id)
  for _, key in ipairs({ t.due, t.leases, t.ended }) do redis.call('ZREM', key, id) end
  redis.call('HDEL', t.payloads, SUCCESSOR .. id)
  table.insert(buried, { id, '', reason })
  return e
end

local function corruption(raw)
  local hex = string.gsub(string.sub(raw, 1, 256), '.', function(c) return string.format('%02x', string.byte(c)) end)
  return 'The stored record is corrupt. It began with these bytes, in hex: ' .. hex
end

-- Returns a session's entry, and what `save` needs to know of how it is stored now. An absent timer is an ended one.
local function load(t, id)
  local raw = redis.call('HGET', t.records, id)
  if not raw and leaveRun(t, id) then raw = redis.call('HGET', t.records, id) end
  local e
  if raw then
    e = decode(raw) or quarantine(t, id, corruption(raw))
  else
    local score = redis.call('ZSCORE', t.due, id)
    e = score and { state = 'pending', due = math.max(0, tonumber(score)) } or { state = 'ended' }
  end
  local key, member = place(t, id, e)
  local was = { key = key, member = member, record = raw, payload = e.size, reserve = e.successor and e.successor.size }
  if e.state == 'ended' and e.at and e.at <= now then e = { state = 'ended' } end
  return e, was
end

local function needsRecord(e)
  if e.state ~= 'pending' then return e.state ~= 'ended' or e.at ~= nil end
  for name in pairs(e) do
    if name ~= 'state' and name ~= 'due' then return true end
  end
  return false
end

-- Adds before it removes, so that a script that dies halfway leaves a timer listed twice rather than not at all.
local function save(t, id, e, was)
  local key, member, score = place(t, id, e)
  -- A deadline in the past must not land inside a run.
  if key == t.due and inRuns(t) > 0 then dissolveIf(t, function(run) return score <= run.latest end) end
  if key and score then redis.call('ZADD', key, digits(score), member) end
  if needsRecord(e) then
    redis.call('HSET', t.records, id, cmsgpack.pack(e))
  elseif was.record then
    redis.call('HDEL', t.records, id)
  end
  if was.key and (was.key ~= key or was.member ~= member) then redis.call('ZREM', was.key, was.member) end
  if was.payload and not e.size then redis.call('HDEL', t.payloads, id) end
  if was.reserve and not (e.successor and e.successor.size) then redis.call('HDEL', t.payloads, SUCCESSOR .. id) end

  if key == t.due then
    t.firstAdded = math.min(t.firstAdded or score, score)
  elseif key and (e.state == 'pending' or e.state == 'retrying') then
    local time = e.state == 'pending' and e.due or e.at
    t.wake = math.min(t.wake or time, time)
  end
end

-- Breaks ties between the equal deadlines of an ordered timer.
local function ticket(t) return t.ordered and redis.call('HINCRBY', META, 'tickets', 1) or nil end

-- Returns what is left of a timer that is over: its sequence numbers and that it fired, each for as long as it is kept.
local function ended(t, e, fired)
  local left = { state = 'ended', high = e.high, stopped = e.stopped }
  local keep = (e.high or e.stopped) and t.remember or 0
  if fired and t.keepFired > 0 then
    left.fired, left.due, left.stage, left.attempt = now + t.keepFired, e.due, e.stage, e.attempt
    keep = math.max(keep, t.keepFired)
  end
  left.at = keep > 0 and now + keep or nil
  return left
end
