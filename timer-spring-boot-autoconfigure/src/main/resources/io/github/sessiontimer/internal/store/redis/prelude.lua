-- Goes before every script but prepare.lua: the request, the clock, and the few helpers that all need.
-- KEYS: the shard's meta, then for each timer its due, leases, queue, dead, ended, records and payloads.
-- ARGV[1]: the request as JSON. All have `layout` and `timers`; those that write have `channel` and `shard`.
-- Every reply begins with the time. All times are microseconds. docs/storage.md describes the keys.

local request = cjson.decode(ARGV[1])
local META = KEYS[1]

local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]

-- An error unpacks to nothing, and prepare.lua then says what is wrong.
local layout, epoch = unpack(redis.pcall('HMGET', META, 'layout', 'epoch'))
if layout ~= request.layout then return redis.error_reply('UNPREPARED') end

local function digits(n) return string.format('%.0f', n) end

local function openTimer(n)
  local t, k = request.timers[n], 7 * n - 5
  t.due, t.leases, t.queue, t.dead, t.ended, t.records, t.payloads = unpack(KEYS, k, k + 6)
  return t
end

-- At maxmemory, a script whose first write is a removal may do anything after it. On a replica, this is what fails.
local function beginWithRemoval() redis.call('HDEL', META, '') end

-- Runs, which run.lua explains, follow each other from the head of `due`.
local function rankRuns(t)
  t.inRuns, t.latestInRuns = 0, -1
  for _, run in ipairs(t.runs) do
    run.rank, t.inRuns, t.latestInRuns = t.inRuns, t.inRuns + run.size, math.max(t.latestInRuns, run.latest)
  end
end

local function runsOf(t)
  if t.runs then return t.runs end
  t.runs = {}
  local stored = redis.call('HGET', META, t.name .. ':runs') or ''
  for token, size, latest, ends in string.gmatch(stored, '(%w+) (%d+) (%d+) (%d+)') do
    table.insert(t.runs, { token = token, size = tonumber(size), latest = tonumber(latest), ends = tonumber(ends) })
  end
  rankRuns(t)
  return t.runs
end

-- Returns the rank in `due` of the first timer that has not been claimed.
local function inRuns(t)
  runsOf(t)
  return t.inRuns
end

-- Returns the first member of a sorted set, or the one of this rank, and its score, unless it is the placeholder.
local function head(key, rank)
  local first = redis.call('ZRANGE', key, rank or 0, rank or 0, 'WITHSCORES')
  if first[1] and first[1] ~= '' then return first[1], tonumber(first[2]) end
end

-- Tells pollers of a deadline that comes before any they know. None sleeps over a minute, so later ones need no hint.
local function hint(t)
  local horizon, wake = now + 60000000, t.wake
  if t.firstAdded and t.firstAdded < math.min(wake or horizon, horizon) then
    local _, first = head(t.due, inRuns(t))
    if first and first >= t.firstAdded then wake = first end
  end
  if wake and wake < horizon then
    redis.pcall('PUBLISH', request.channel, t.name .. ' ' .. request.shard .. ' ' .. digits(math.max(0, wake - now)))
  end
end

-- WAIT covers only what its own connection wrote, so a call that is to be confirmed by replicas always writes.
local function writeForReplicas()
  if request.confirm then redis.call('HINCRBY', META, 'confirmed', 1) end
end
