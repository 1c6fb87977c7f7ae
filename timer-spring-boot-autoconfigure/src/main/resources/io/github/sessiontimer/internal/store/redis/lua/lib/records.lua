-- Turns a stored record into an entry and back. An entry is a table with the fields that docs/storage.md lists, two of
-- which have other names in the record: `hasNextStage` is stored as `more`, and `firstSequence` as `opener`.
local records = {}

local NUMBER, COUNT = 2 ^ 62, 2 ^ 31

-- The fields that hold numbers, each with the bound that it must stay below.
-- stylua: ignore
local BOUNDS = {
  due = NUMBER, at = NUMBER, paused = NUMBER, limit = NUMBER, timeout = NUMBER, size = NUMBER, ticket = NUMBER,
  fired = NUMBER, origin = NUMBER, used = NUMBER, since = NUMBER, span = NUMBER, attempt = COUNT, failures = COUNT,
}
-- stylua: ignore
local OTHER_TYPES = {
  state = 'string', stage = 'string', token = 'string', error = 'string', stages = 'string', hours = 'string',
  sequence = 'string', high = 'string', stopped = 'string', opener = 'string', group = 'string', trace = 'string',
  more = 'boolean', begun = 'boolean', parked = 'boolean', capped = 'boolean', successor = 'table',
}
local PLAIN_LEASE_MARK = string.byte('!')

-- Globals are slow to look up, and these are used for every record.
local next, type, pcall, byte, find, msgpack = next, type, pcall, string.byte, string.find, cmsgpack

-- Returns false, or raises an error, if a field has the wrong type. A field of a later release may have any.
local function isWellTyped(fields)
  for name, value in next, fields do
    local bound = BOUNDS[name]
    if bound then
      if not (value >= 0 and value < bound) then return false end
    elseif OTHER_TYPES[name] ~= type(value) and OTHER_TYPES[name] then
      return false
    end
  end
  return not (fields.stage and find(fields.stage, '%s'))
end

local function hasWhatItsStateNeeds(entry)
  local state = entry.state
  return (state == 'pending' and entry.due)
    or (state == 'ended' and entry.at and (entry.due or not entry.fired))
    or (state == 'firing' and entry.due and entry.token and entry.attempt)
    or ((state == 'retrying' or state == 'dead') and entry.due and entry.at)
end

local function decodePlainLease(record)
  local token, deadline = string.match(record, '^!(%w+) ([%d.e+]+)$')
  local due = tonumber(deadline)
  return due and due < NUMBER and { state = 'firing', token = token, due = due, attempt = 1 } or nil
end

local function decodeMap(record)
  local entry = msgpack.unpack(record)
  if not (isWellTyped(entry) and hasWhatItsStateNeeds(entry)) then return nil end
  if entry.successor and not (isWellTyped(entry.successor) and entry.successor.due) then return nil end
  if entry.more then
    entry.hasNextStage, entry.more = true, nil
  end
  if entry.opener then
    entry.firstSequence, entry.opener = entry.opener, nil
  end
  return entry
end

-- Returns the entry, or nil if the record is corrupt.
function records.decode(record)
  if byte(record) == PLAIN_LEASE_MARK then return decodePlainLease(record) end
  local ok, entry = pcall(decodeMap, record)
  return ok and entry or nil
end

local function countFields(entry)
  local count = 0
  for _ in next, entry do
    count = count + 1
  end
  return count
end

-- Returns the record, or false if the entry needs none. The entry must not be used afterwards.
function records.encode(entry)
  local state = entry.state
  if state == 'ended' and not entry.at then return false end
  if not (entry.high or entry.stage or entry.size) then
    -- A plain timer has only `state` and `due` while it waits, and also `token` and `attempt` while it fires.
    if state == 'pending' and countFields(entry) == 2 then return false end
    if state == 'firing' and entry.attempt == 1 and countFields(entry) == 4 then
      return string.format('!%s %.0f', entry.token, entry.due)
    end
  end
  if entry.hasNextStage then
    entry.more, entry.hasNextStage = true, nil
  end
  if entry.firstSequence then
    entry.opener, entry.firstSequence = entry.firstSequence, nil
  end
  return msgpack.pack(entry)
end

-- Returns the field of `payloads` that holds the payload of a session's successor. No UTF-8 text has this byte.
function records.successorField(id) return '\255' .. id end

return records
