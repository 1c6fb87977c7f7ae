-- Writes the changed slots of a workspace, with one command for each key and kind of change. See lib/workspaces.
--
-- Two fields of an entry say what to do about payloads, and are never stored: `newPayload`, on the entry or on its
-- successor, and `takesSuccessorPayload`.
local listings = include('lib/listings')
local records = include('lib/records')
local shards = include('lib/shards')

local saves = {}

local function planSuccessorPayload(key, slot, toSet, toDelete)
  local entry, successor, field = slot.entry, slot.entry.successor, records.successorField(slot.id)
  if entry.takesSuccessorPayload then
    entry.newPayload, entry.takesSuccessorPayload = redis.call('HGET', key, field) or '', nil
  end
  if successor and successor.newPayload then
    toSet[#toSet + 1] = field
    toSet[#toSet + 1], successor.newPayload = successor.newPayload, nil
  elseif slot.hasSuccessorPayload and not (successor and successor.size) then
    toDelete[#toDelete + 1] = field
  end
end

-- Returns the arguments of an HSET and of an HDEL.
local function planPayloads(key, slots)
  local toSet, toDelete = {}, {}
  for i = 1, #slots do
    local slot = slots[i]
    local entry = slot.entry
    if entry.successor or slot.hasSuccessorPayload then planSuccessorPayload(key, slot, toSet, toDelete) end
    if entry.newPayload then
      local count = #toSet
      toSet[count + 1], toSet[count + 2], entry.newPayload = slot.id, entry.newPayload, nil
    elseif slot.storedSize and not entry.size then
      toDelete[#toDelete + 1] = slot.id
    end
  end
  return toSet, toDelete
end

local function noteForHint(timer, entry, key)
  local time = (entry.state == 'pending' and entry.due) or (entry.state == 'retrying' and entry.at)
  local field = key == timer.keys.due and 'earliestAdded' or 'wakeAt'
  if time and not (timer[field] and timer[field] <= time) then timer[field] = time end
end

local function addList(listsByKey, key)
  listsByKey[key] = {}
  return listsByKey[key]
end

-- Returns, by key, the arguments of each ZADD and of each ZREM.
local function planListings(timer, slots, leaseEnds)
  local keys, toAdd, toRemove, scoreTexts = timer.keys, {}, {}, {}
  for i = 1, #slots do
    local slot = slots[i]
    local storedKey, key, member, score = slot.storedKey, listings.of(keys, slot.id, slot.entry)
    local moves = key ~= storedKey or member ~= slot.storedMember
    score = score or leaseEnds
    if key and score and (moves or score ~= slot.storedScore) then
      -- Most entries of a batch get the same score, and printing one is slow.
      if not scoreTexts[score] then scoreTexts[score] = shards.digits(score) end
      local list = toAdd[key] or addList(toAdd, key)
      local count = #list
      list[count + 1], list[count + 2] = scoreTexts[score], member
      if key ~= keys.ended and score ~= timer.earliestAdded then noteForHint(timer, slot.entry, key) end
    end
    if moves and storedKey then
      local list = toRemove[storedKey] or addList(toRemove, storedKey)
      list[#list + 1] = slot.storedMember
    end
  end
  return toAdd, toRemove
end

-- Returns the change of the index, or nil if none of the slots has to do with it, as is usual.
local function planIndex(slots)
  local indexes, change
  for i = 1, #slots do
    local slot = slots[i]
    local entry = slot.entry
    if slot.storedIndex or entry.group or entry.paused or entry.parked then
      indexes = indexes or include('lib/indexes')
      change = change or indexes.newChange()
      indexes.plan(change, slot.storedIndex or {}, indexes.membersOf(slot.id, entry))
    end
  end
  return change
end

-- Returns the arguments of an HSET and of an HDEL, and brings `stored`, the records by session id, up to date.
local function planRecords(stored, slots)
  local toSet, toDelete, count = {}, {}, 0
  for i = 1, #slots do
    local id, record = slots[i].id, records.encode(slots[i].entry)
    if record then
      toSet[count + 1], toSet[count + 2], count = id, record, count + 2
    elseif stored[id] then
      toDelete[#toDelete + 1] = id
    end
    stored[id] = record
  end
  return toSet, toDelete
end

local function call(command, key, arguments)
  if #arguments > 0 then redis.call(command, key, unpack(arguments)) end
end

function saves.write(workspace, leaseEnds)
  local keys, slots = workspace.keys, workspace.changed
  local payloadsToSet, payloadsToDelete = planPayloads(keys.payloads, slots)
  local membersToAdd, membersToRemove = planListings(workspace.timer, slots, leaseEnds)
  local indexChange = planIndex(slots)
  local recordsToSet, recordsToDelete = planRecords(workspace.records, slots)

  -- Additions come first, so that a script that dies halfway leaves a timer listed twice rather than not at all.
  for key, members in pairs(membersToAdd) do
    call('ZADD', key, members)
  end
  call('HSET', keys.payloads, payloadsToSet)
  call('HSET', keys.records, recordsToSet)
  call('HDEL', keys.records, recordsToDelete)
  call('HDEL', keys.payloads, payloadsToDelete)
  for key, members in pairs(membersToRemove) do
    call('ZREM', key, members)
  end
  if indexChange then include('lib/indexes').write(workspace.shard, workspace.timer, indexChange) end
end

return saves
