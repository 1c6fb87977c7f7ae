-- Leases what is due to the instance that polls. commands/poll describes the request, and the lists that this fills.
local budgets = include('lib/budgets')
local listings = include('lib/listings')
local plainLeases = include('lib/plain-leases')
local shards = include('lib/shards')
local transitions = include('lib/delivery-transitions')
local workspaces = include('lib/workspaces')

local claims = {}

local PAGE_SIZE = 100 -- How many members are read from a sorted set at once.

-- Begins a round of claims. Under `max-rate`, `pacedUntil` is the earliest time of the next one.
function claims.begin(shard, timer, room, pacedUntil)
  return {
    shard = shard,
    timer = timer,
    request = shard.request,
    room = room,
    bytesLeft = shard.request.maxBytes,
    budget = budgets.new(),
    pacedUntil = pacedUntil,
    leaseEnds = shard.now + shard.request.lease,
    plain = {},
    withRecord = {},
    withPayload = {},
  }
end

local function hasRoom(round) return round.room > 0 and not budgets.isSpent(round.budget) end

local function pageSize(round) return math.min(round.room, round.budget.weight, PAGE_SIZE) end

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

local function takeEach(round, workspace, key, members, ids)
  for i, member in ipairs(members) do
    if not hasRoom(round) then break end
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

-- Claims members of one sorted set that are due, or moves them out of the way.
function claims.take(round, key, members)
  local ids = members
  if key == round.timer.keys.queue then
    members, ids = parseQueued(key, members)
  end
  if #ids > 0 then takeEach(round, workspaces.open(round.shard, round.timer, ids), key, members, ids) end
end

local function readDue(round, key, count)
  return redis.call('ZRANGE', key, '-inf', shards.digits(round.shard.now), 'BYSCORE', 'LIMIT', 0, count)
end

-- Each lease has a record, and each of the two keys a placeholder. So if they are the same size, nothing else has one.
local function onlyLeasesHaveRecords(keys)
  return redis.call('HLEN', keys.records) == redis.call('ZCOUNT', keys.leases, '-inf', '+inf')
end

local function hasNoRecords(workspace)
  for _, record in pairs(workspace.records) do
    if record then return false end
  end
  return true
end

local function takePlain(round, ids)
  local deadlines = plainLeases.grant(round.timer, ids, round.request.token, shards.digits(round.leaseEnds))
  table.insert(round.plain, { ids, deadlines })
  round.room = round.room - #ids
  budgets.spend(round.budget, #ids * budgets.PLAIN, 0)
end

-- Claims from `due` a page at a time. Plain timers are leased in bulk, unless each needs a stage or a pace.
local function takeDue(round)
  local keys, allowsBulk = round.timer.keys, not (round.request.firstStage or round.request.interval)
  local allArePlain = allowsBulk and hasRoom(round) and onlyLeasesHaveRecords(keys)
  while hasRoom(round) do
    local wanted = allArePlain and math.min(round.room, round.budget.weight) or pageSize(round)
    local ids = readDue(round, keys.due, wanted)
    if #ids == 0 then return end
    local workspace = not allArePlain and workspaces.open(round.shard, round.timer, ids)
    if allArePlain or (allowsBulk and hasNoRecords(workspace)) then
      takePlain(round, ids)
    else
      takeEach(round, workspace, keys.due, ids, ids)
    end
    if #ids < wanted then return end
  end
end

-- Claims retries and leases that ran out, then what is queued, then what is due.
function claims.takeAll(round)
  local keys = round.timer.keys
  if hasRoom(round) then claims.take(round, keys.leases, readDue(round, keys.leases, pageSize(round))) end
  for stage in pairs(round.request.stages) do
    if not hasRoom(round) then break end
    local from, to = listings.dueInQueue(stage, round.shard.now)
    claims.take(round, keys.queue, redis.call('ZRANGE', keys.queue, from, to, 'BYLEX', 'LIMIT', 0, pageSize(round)))
  end
  takeDue(round)
end

-- Returns the payloads of the claims that have one, in their order.
function claims.readPayloads(round)
  if #round.withPayload == 0 then return {} end
  local payloads = redis.call('HMGET', round.timer.keys.payloads, unpack(round.withPayload))
  for i = 1, #payloads do
    payloads[i] = payloads[i] or ''
  end
  return payloads
end

return claims
