-- A workspace holds the entries of one timer that a script works on. It reads their records with one command, lets
-- transitions change them in memory, and then writes all changes with one command for each key.
--
-- Two fields of an entry tell `save` what to do about payloads, and are never stored: `newPayload`, on the entry or on
-- its successor, and `takesSuccessorPayload`.
local listings = include('lib/listings')
local records = include('lib/records')
local shards = include('lib/shards')

local workspaces = {}

-- Reads the records of up to 500 sessions. `workspace.records` has them by session id, or false where there is none.
function workspaces.open(shard, timer, ids)
  local found, byId = redis.call('HMGET', timer.keys.records, unpack(ids)), {}
  for i = 1, #ids do
    byId[ids[i]] = found[i]
  end
  return { shard = shard, timer = timer, records = byId, slots = {}, changed = {} }
end

local function readEntry(workspace, id, record)
  if record then
    local entry = records.decode(record)
    if entry then return entry end
    local quarantine = include('lib/quarantine')
    return quarantine.bury(workspace.timer, id, quarantine.describeCorrupt(record), workspace.shard.now)
  end
  local deadline = redis.call('ZSCORE', workspace.timer.keys.due, id)
  return deadline and { state = 'pending', due = math.max(0, tonumber(deadline)) } or { state = 'ended' }
end

-- Returns a session's slot: its `entry`, and how that is stored now. An absent timer is an entry that has ended.
function workspaces.slot(workspace, id)
  local slot = workspace.slots[id]
  if slot then return slot end
  local entry = readEntry(workspace, id, workspace.records[id])
  local key, member, score = listings.of(workspace.timer.keys, id, entry)
  local isForgotten = entry.state == 'ended' and entry.at and entry.at <= workspace.shard.now
  slot = {
    id = id,
    entry = isForgotten and { state = 'ended' } or entry,
    changed = false,
    storedKey = key,
    storedMember = member,
    storedScore = score,
    storedSize = entry.size,
    storedSuccessorSize = entry.successor and entry.successor.size,
  }
  workspace.slots[id] = slot
  return slot
end

-- Returns how many bytes of payloads a change of this slot could free.
function workspaces.storedBytes(slot) return (slot.storedSize or 0) + (slot.storedSuccessorSize or 0) end

-- Puts the outcome of a transition into its slot.
function workspaces.put(workspace, slot, entry)
  if workspace.timer.ordered and entry.state == 'pending' and not entry.ticket then
    entry.ticket = redis.call('HINCRBY', workspace.shard.meta, 'tickets', 1)
  end
  if not slot.changed then
    slot.changed, workspace.changed[#workspace.changed + 1] = true, slot
  end
  -- What is not kept in Redis must not be seen by a later call of the batch either.
  slot.entry = entry.state == 'ended' and not entry.at and { state = 'ended' } or entry
end

-- Adds one or two arguments to the command that `byKey` collects for a key.
local function append(byKey, key, first, second)
  local arguments = byKey[key]
  if not arguments then
    arguments = {}
    byKey[key] = arguments
  end
  local count = #arguments
  arguments[count + 1] = first
  if second then arguments[count + 2] = second end
end

local function planPayloads(writes, key, slot)
  local entry, successor = slot.entry, slot.entry.successor
  if entry.takesSuccessorPayload then
    entry.newPayload, entry.takesSuccessorPayload = redis.call('HGET', key, records.successorField(slot.id)) or '', nil
  end
  if entry.newPayload then
    append(writes.HSET, key, slot.id, entry.newPayload)
    entry.newPayload = nil
  elseif slot.storedSize and not entry.size then
    append(writes.HDEL, key, slot.id)
  end
  if successor and successor.newPayload then
    append(writes.HSET, key, records.successorField(slot.id), successor.newPayload)
    successor.newPayload = nil
  elseif slot.storedSuccessorSize and not (successor and successor.size) then
    append(writes.HDEL, key, records.successorField(slot.id))
  end
end

local function noteForHint(timer, entry, key)
  local time = (entry.state == 'pending' and entry.due) or (entry.state == 'retrying' and entry.at)
  local field = key == timer.keys.due and 'earliestAdded' or 'wakeAt'
  if time and not (timer[field] and timer[field] <= time) then timer[field] = time end
end

local function planListing(writes, timer, slot, leaseEnds)
  local key, member, score = listings.of(timer.keys, slot.id, slot.entry)
  local moves = key ~= slot.storedKey or member ~= slot.storedMember
  score = score or leaseEnds
  if key and score and (moves or score ~= slot.storedScore) then
    -- Most entries of a batch get the same score, and printing one is slow.
    writes.scores[score] = writes.scores[score] or shards.digits(score)
    append(writes.ZADD, key, writes.scores[score], member)
    noteForHint(timer, slot.entry, key)
  end
  if moves and slot.storedKey then append(writes.ZREM, slot.storedKey, slot.storedMember) end
end

local function planRecord(writes, workspace, slot)
  local key, record = workspace.timer.keys.records, records.encode(slot.entry)
  if record then
    append(writes.HSET, key, slot.id, record)
  elseif workspace.records[slot.id] then
    append(writes.HDEL, key, slot.id)
  end
  workspace.records[slot.id] = record
end

local function run(writes, command)
  for key, arguments in pairs(writes[command]) do
    redis.call(command, key, unpack(arguments))
  end
end

-- Writes what has changed, after which no slot may be used again. Changed entries that are firing get a lease until
-- `leaseEnds`, or keep their lease if that is nil.
function workspaces.save(workspace, leaseEnds)
  if #workspace.changed == 0 then return end
  local writes = { ZADD = {}, HSET = {}, ZREM = {}, HDEL = {}, scores = {} }
  for _, slot in ipairs(workspace.changed) do
    planPayloads(writes, workspace.timer.keys.payloads, slot)
    planListing(writes, workspace.timer, slot, leaseEnds)
    planRecord(writes, workspace, slot)
  end
  -- Additions come first, so that a script that dies halfway leaves a timer listed twice rather than not at all.
  run(writes, 'ZADD')
  run(writes, 'HSET')
  run(writes, 'HDEL')
  run(writes, 'ZREM')
  workspace.slots, workspace.changed = {}, {}
end

return workspaces
