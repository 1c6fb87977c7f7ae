-- The second part of a poll: takes back leases that ran out, and claims what is due.
-- Request: room, token, lease, maxAttempts; stages, which maps each stage that the caller listens to onto whether
--   another follows it ('' stands for an entry that names none); firstStage if the timer has stages; interval between
--   claims if it has a rate; lapse, the lateness past which the caller will not deliver.
-- Reply: the time; the span until there is more to do, or -1; the lost settlements; the plain claims, as their packed
--   ids, their deadlines or the one that they share, and 1 if they are a run; the other claims, each a list; the dead
--   letters that it made.

local RECORD_WEIGHT = 5
local RATE_SLACK = 20000 -- A poll that comes this much late loses none of the rate.
local LEAST_RUN = 100 -- A run costs each start and stop a lookup, so only a backlog before quick handlers gets one.
local MOST_RUNS, MOST_IN_RUNS = 16, 2000 -- Every script reads them all, and one may have to dissolve them all.

local suspended, paced, turn, turnEnds = unpack(
  redis.call('HMGET', META, t.name .. ':suspended', t.name .. ':paced', t.name .. ':turn', t.name .. ':turn-ends'))
paced, turnEnds = math.max(tonumber(paced) or 0, now - RATE_SLACK), tonumber(turnEnds) or 0

for _, s in ipairs(request.settlements) do
  if s.token == turn then
    redis.call('HDEL', META, t.name .. ':turn', t.name .. ':turn-ends')
    turnEnds = 0
  end
end

local room, budget, bytes = request.room, 500, 0
local leaseEnds = now + request.lease
local plainClaims, claims = { cmsgpack.pack({}), {}, 0 }, {}

local function hasRoom() return room > 0 and budget > 0 and bytes < MAX_REPLY_BYTES end

-- A lease that ran out is the handler's failure only if the handler is known to have begun.
local function takeBack(id, e)
  if e.begun then e.failures = (e.failures or 0) + 1 end
  if not e.begun or e.failures < request.maxAttempts then return retryAfter(e, 0) end
  bury(e, 'Its instance died or froze while the handler ran, in attempt ' .. e.attempt .. '.')
  table.insert(buried, { id, e.stage or '', e.error })
end

local function lease(id, e, was, more)
  local fresh = e.state == 'pending'
  if request.interval and not (fresh and request.lapse and now - e.due > request.lapse) then
    if paced > now then
      room = 0
      return
    end
    paced = paced + request.interval
  end
  e.state, e.token, e.more, e.at, e.parked = 'firing', request.token, more or nil, nil, nil
  e.stage, e.attempt = e.stage or request.firstStage, (e.attempt or 0) + 1
  -- Renewals move the lease's end in the sorted set alone, so the record does not hold it.
  redis.call('ZADD', t.leases, digits(leaseEnds), id)
  save(t, id, e, was)
  claims[#claims + 1] = {
    id, e.stage or '', e.due, e.attempt, e.failures or 0, fresh and 1 or 0,
    e.sequence or '', e.timeout or -1, e.limit or -1, e.size and (redis.call('HGET', t.payloads, id) or '') or -1,
  }
  room, bytes = room - 1, bytes + (e.size or 0)
end

-- Claims the entry that a sorted set lists as due, or moves it out of the way.
local function take(id, key, member)
  budget = budget - RECORD_WEIGHT
  if not id then return redis.call('ZREM', key, member) end
  local e, was = load(t, id)
  if was.key ~= key or was.member ~= member then
    if not was.record and not was.key then quarantine(t, id, 'The stored record is missing.') end
    return redis.call('ZREM', key, member)
  end
  if e.state == 'firing' then
    takeBack(id, e)
    if e.state == 'dead' or e.paused then return save(t, id, e, was) end
  end
  local more = request.stages[e.stage or '']
  if more ~= nil then return lease(id, e, was, more) end
  -- The queue keeps it by stage, for an instance that listens to it, and out of this one's way.
  e.parked = true
  save(t, id, e, was)
end

local function atMost() return math.min(room, math.ceil(budget / RECORD_WEIGHT)) end

local function takeByScore(key, rank)
  if not hasRoom() then return end
  for _, id in ipairs(redis.call('ZRANGE', key, '-inf', digits(now), 'BYSCORE', 'LIMIT', rank, atMost())) do
    if hasRoom() then take(id, key, id) end
  end
end

local function takeQueued(stage)
  if not hasRoom() then return end
  local from, to = '[' .. stage .. ' ', '(' .. queueBound(stage, now + 1)
  for _, member in ipairs(redis.call('ZRANGE', t.queue, from, to, 'BYLEX', 'LIMIT', 0, atMost())) do
    if hasRoom() then take(parseQueued(member), t.queue, member) end
  end
end

-- Returns the ids and deadlines of those that have no record. The others are taken one by one, on the way.
local function plainAmong(ids, deadlines)
  -- Each lease has a record, so if there are no more records than leases, nothing that waits has one.
  if redis.call('HLEN', t.records) == redis.call('ZCOUNT', t.leases, '-inf', '+inf') then return ids, deadlines end
  local records = redis.call('HMGET', t.records, unpack(ids))
  local plain, theirs = {}, {}
  for i, id in ipairs(ids) do
    if budget <= 0 or bytes >= MAX_REPLY_BYTES then break end
    if records[i] then
      take(id, t.due, id)
    else
      budget = budget - 1
      plain[#plain + 1] = id
      theirs[#plain] = deadlines[i]
    end
  end
  return plain, #deadlines == 1 and deadlines or theirs
end

-- The hot path: timers without a record are claimed all at once.
local function takePlain()
  if not hasRoom() then return end
  -- By rank, as a range by score would walk through the runs.
  local rank = inRuns(t)
  local count = math.min(redis.call('ZCOUNT', t.due, '-inf', digits(now)) - rank, room, budget)
  if count <= 0 then return end
  local due = redis.call('ZRANGE', t.due, rank, rank + count - 1)
  local ids, deadlines = plainAmong(due, deadlinesOf(t, due, rank))
  if #ids == 0 then return end
  local asRun = #ids >= LEAST_RUN and #t.runs < MOST_RUNS and rank + #ids <= MOST_IN_RUNS and t.keepFired == 0
  if asRun then
    local latest = math.ceil(tonumber(deadlines[#deadlines]))
    table.insert(t.runs, { token = request.token, size = #ids, latest = latest, ends = leaseEnds })
    saveRuns(t)
  else
    leaseAll(t, ids, rank, deadlines, request.token, leaseEnds)
  end
  plainClaims = { cmsgpack.pack(ids), deadlines, asRun and 1 or 0 }
end

-- Returns the waiting entry that comes first among those that the caller could claim.
local function firstWaiting()
  local id, due = head(t.due, inRuns(t))
  local first = id and { id = id, key = t.due, member = id, due = due, ticket = 0 }
  for stage in pairs(request.stages) do
    local member = redis.call('ZRANGE', t.queue, '[' .. stage .. ' ', '(' .. stage .. '!', 'BYLEX', 'LIMIT', 0, 1)[1]
    if member then
      local queuedId, time, number = parseQueued(member)
      time, number = time or 0, number or 0
      if not first or time < first.due or (time == first.due and number < first.ticket) then
        first = { id = queuedId, key = t.queue, member = member, due = time, ticket = number }
      end
    end
  end
  return first
end

-- One at a time: a delivery keeps its turn even if its timer is stopped, and one that failed goes before all others.
local function claimInOrder()
  if turnEnds > now then return turnEnds end
  local id, time = head(t.leases)
  local first = id and { id = id, key = t.leases, member = id, due = time } or firstWaiting()
  if not first then return nil end
  if first.due > now or not hasRoom() then return first.due end
  take(first.id, first.key, first.member)
  if #claims == 0 then return now end
  redis.call('HSET', META, t.name .. ':turn', request.token, t.name .. ':turn-ends', digits(leaseEnds))
  return leaseEnds
end

-- Dissolves runs whose lease has ended, a batch or two at a time, and all of them if `due` has lost their timers.
local function reviewRuns()
  local broken = inRuns(t) > 0 and redis.call('ZCOUNT', t.due, '-inf', digits(t.latestInRuns)) < t.inRuns
  local dissolved = 0
  dissolveIf(t, function(run)
    local lapsed = run.ends <= now and dissolved < budget
    if lapsed then dissolved = dissolved + run.size end
    return broken or lapsed
  end)
end

local function claimAll()
  takeByScore(t.leases, 0)
  for stage in pairs(request.stages) do takeQueued(stage) end
  if request.firstStage or request.interval then takeByScore(t.due, inRuns(t)) else takePlain() end
  local first, _, leased = firstWaiting(), head(t.leases)
  return first and math.min(first.due, leased or first.due) or leased
end

local wake
if not suspended and next(request.stages) then
  reviewRuns()
  if t.ordered then wake = claimInOrder() else wake = claimAll() end
  wake = firstRunEnd(t, wake)
  if request.interval then
    if #claims > 0 then redis.call('HSET', META, t.name .. ':paced', digits(paced)) end
    wake = wake and math.max(wake, math.ceil(paced))
  end
end
if moreToSweep then wake = now end

writeForReplicas()
hint(t)
return { now, wake and math.max(0, wake - now) or -1, lost, plainClaims, claims, buried }
