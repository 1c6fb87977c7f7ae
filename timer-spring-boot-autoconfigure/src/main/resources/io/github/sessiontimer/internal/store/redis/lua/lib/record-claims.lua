-- Claims entries one by one, which any but a plain timer needs. `round` is made by lib/claims.
local budgets = include('lib/budgets')
local listings = include('lib/listings')
local transitions = include('lib/delivery-transitions')
local workspaces = include('lib/workspaces')

local recordClaims = {}

-- Counts a delivery against the round's limits, or returns false if it does not fit.
local function admit(round, entry)
  local request, now, size = round.request, round.shard.now, entry.size or 0
  if size > round.bytesLeft and #round.withRecord > 0 then return false end
  -- What is too late to be delivered goes to no handler, and so uses none of the rate.
  if request.interval and not (entry.state == 'pending' and request.lapse and now - entry.due > request.lapse) then
    if round.pacedUntil > now then return false end
    round.pacedUntil = round.pacedUntil + request.interval
  end
  round.room, round.bytesLeft = round.room - 1, round.bytesLeft - size
  return true
end

local function lease(round, id, entry, hasNextStage)
  local fresh, declared, ownAfter, nextStage = entry.state == 'pending', round.timer.declared, nil, nil
  if entry.stages or declared.fromStart then
    hasNextStage, ownAfter, nextStage = include('lib/rule-claims').describe(entry, declared)
  end
  transitions.claim(entry, round.request.token, round.request.firstStage, hasNextStage)
  -- stylua: ignore
  round.withRecord[#round.withRecord + 1] = {
    id, entry.stage or '', entry.due, entry.attempt, entry.failures or 0, fresh and 1 or 0,
    entry.sequence or '', entry.timeout or ownAfter or -1, entry.limit or -1, entry.size and 1 or 0, nextStage or 0,
    entry.group or '', entry.trace or '', entry.hours or '',
  }
  if entry.size then round.withPayload[#round.withPayload + 1] = id end
  return entry
end

-- Returns what becomes of an entry that is due, or nil if the round has no room for it.
local function offer(round, id, entry)
  if entry.state == 'firing' then
    -- Counted from the start, only the last stage can become a dead letter. The instance gives any other up.
    local mayDie = not (round.timer.declared.fromStart and entry.hasNextStage)
    entry = transitions.expireLease(entry, mayDie and round.request.maxAttempts or math.huge, round.shard.now)
    if entry.state == 'dead' then table.insert(round.timer.buried, { id, entry.stage or '', entry.error }) end
    if entry.state == 'dead' or entry.paused then return entry end
  end
  local hasNextStage = round.request.stages[entry.stage or '']
  if hasNextStage == nil then return transitions.park(entry) end
  return admit(round, entry) and lease(round, id, entry, hasNextStage) or nil
end

-- Removes a member that disagrees with its session's entry. A timer that has nothing else left becomes a dead letter.
local function removeStray(round, workspace, slot, key, member)
  if not slot.storedKey and not workspace.records[slot.id] then
    include('lib/index-status').requestMending(round.shard)
    include('lib/quarantine').bury(round.timer, slot.id, 'The stored record is missing.', round.shard.now)
  end
  redis.call('ZREM', key, member)
end

-- Claims the `members` of one sorted set, whose sessions `ids` are in the workspace, or moves them out of the way.
function recordClaims.takeEach(round, workspace, key, members, ids)
  for i, member in ipairs(members) do
    if round.room == 0 or budgets.isSpent(round.budget) then break end
    budgets.spend(round.budget, budgets.RECORD, 0)
    local slot = workspaces.slot(workspace, ids[i])
    if slot.storedKey ~= key or slot.storedMember ~= member then
      removeStray(round, workspace, slot, key, member)
    else
      local lostLease = slot.entry.state == 'firing'
      local entry = offer(round, slot.id, slot.entry)
      if entry then
        workspaces.put(workspace, slot, entry)
        if lostLease and round.timer.keepHistory then
          include('lib/history').noteLostLease(workspace, slot.id, entry)
        end
      else
        round.room = 0
      end
    end
  end
  workspaces.save(workspace, round.leaseEnds)
end

-- Returns the members of the queue that name a session, and their session ids. Removes any other member.
local function parseQueued(key, members)
  local sound, ids = {}, {}
  for _, member in ipairs(members) do
    local id = listings.parseQueued(member)
    if id and id ~= '' then
      sound[#sound + 1], ids[#ids + 1] = member, id
    else
      redis.call('ZREM', key, member)
    end
  end
  return sound, ids
end

-- The same for members whose records have not been read yet.
function recordClaims.take(round, key, members)
  local ids = members
  if key == round.timer.keys.queue then
    members, ids = parseQueued(key, members)
  end
  if #ids > 0 then recordClaims.takeEach(round, workspaces.open(round.shard, round.timer, ids), key, members, ids) end
end

return recordClaims
