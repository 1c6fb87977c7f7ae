-- A workspace holds the entries of one timer that a script works on. It reads their records with one command, lets
-- transitions change them in memory, and then writes all changes with one command for each key.
local listings = include('lib/listings')

local workspaces = {}

-- Reads the records of up to 500 sessions. `workspace.records` has them by session id, or false where there is none.
function workspaces.open(shard, timer, ids)
  local found, byId = redis.call('HMGET', timer.keys.records, unpack(ids)), {}
  for i = 1, #ids do
    byId[ids[i]] = found[i]
  end
  return { shard = shard, timer = timer, keys = timer.keys, now = shard.now, records = byId, slots = {}, changed = {} }
end

-- Returns the entry of a session that has no record, or one that is corrupt.
local function entryWithoutRecord(workspace, id, corrupt)
  if corrupt then
    local quarantine = include('lib/quarantine')
    include('lib/index-status').requestMending(workspace.shard) -- Nothing tells which members the record had.
    if workspace.timer.keepHistory then
      include('lib/history').note(workspace, id, 'dead', 'its record was corrupt', {}, {})
    end
    return quarantine.bury(workspace.timer, id, quarantine.describeCorrupt(corrupt), workspace.now)
  end
  local deadline = redis.call('ZSCORE', workspace.keys.due, id)
  return deadline and { state = 'pending', due = math.max(0, tonumber(deadline)) } or { state = 'ended' }
end

-- Returns a session's slot: its `entry`, and how that is stored now. An absent timer is an entry that has ended.
-- `storedBytes` is the size of its payloads, which a change could free.
function workspaces.slot(workspace, id)
  local slot = workspace.slots[id]
  if slot then return slot end
  local record = workspace.records[id]
  local entry = record and include('lib/records').decode(record) or entryWithoutRecord(workspace, id, record)
  local key, member, score = listings.of(workspace.keys, id, entry)
  local size, successorSize = entry.size, entry.successor and entry.successor.size
  if score and entry.state == 'ended' and score <= workspace.now then entry = { state = 'ended' } end -- Forgotten.
  slot = {
    id = id,
    entry = entry,
    changed = false,
    storedKey = key,
    storedMember = member,
    storedScore = score,
    storedSize = size,
    storedBytes = (size or 0) + (successorSize or 0),
  }
  if entry.group or entry.paused or entry.parked then slot.storedIndex = include('lib/indexes').membersOf(id, entry) end
  if successorSize then slot.hasSuccessorPayload = true end
  workspace.slots[id] = slot
  return slot
end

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

-- Writes what has changed, after which no slot may be used again. Changed entries that are firing get a lease until
-- `leaseEnds`, or keep their lease if that is nil.
function workspaces.save(workspace, leaseEnds)
  if workspace.notes then include('lib/history').save(workspace) end
  if #workspace.changed == 0 then return end
  include('lib/saves').write(workspace, leaseEnds)
  workspace.slots, workspace.changed = {}, {}
end

return workspaces
