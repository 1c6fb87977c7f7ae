-- Leases what is due to the instance that polls. commands/poll describes the request, and the lists that this fills.
-- The modules for records are included where they are used, as setting them up takes longer than a plain claim.
local budgets = include('lib/budgets')
local listings = include('lib/listings')
local plainLeases = include('lib/plain-leases')
local shards = include('lib/shards')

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

local function take(round, key, members)
  if #members > 0 then include('lib/record-claims').take(round, key, members) end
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
    local workspace = not allArePlain and include('lib/workspaces').open(round.shard, round.timer, ids)
    if allArePlain or (allowsBulk and hasNoRecords(workspace)) then
      takePlain(round, ids)
    else
      include('lib/record-claims').takeEach(round, workspace, keys.due, ids, ids)
    end
    if #ids < wanted then return end
  end
end

-- Claims retries and leases that ran out, then what is queued, then what is due.
function claims.takeAll(round)
  local keys = round.timer.keys
  if hasRoom(round) then take(round, keys.leases, readDue(round, keys.leases, pageSize(round))) end
  for stage in pairs(round.request.stages) do
    if not hasRoom(round) then break end
    local from, to = listings.dueInQueue(stage, round.shard.now)
    take(round, keys.queue, redis.call('ZRANGE', keys.queue, from, to, 'BYLEX', 'LIMIT', 0, pageSize(round)))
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
