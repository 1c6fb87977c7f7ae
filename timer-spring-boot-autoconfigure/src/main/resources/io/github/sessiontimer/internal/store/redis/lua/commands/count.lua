-- Counts the entries of up to 100 timers.
--
-- KEYS: the shard's meta, then the keys of each timer (see lib/shards).    ARGV: the request.
-- Reply: the time, and for each timer either an error as text, or a list: pending, firing, dead, backlog, the age of
--   the oldest that is due, 1 if delivery is suspended, and paused.
local indexes = include('lib/indexes')
local listings = include('lib/listings')
local shards = include('lib/shards')
local timers = include('lib/timers')

local MAX_STAGES = 100

local request = cjson.decode(ARGV[1])
local shard = shards.open(request, KEYS)
if not shard then return redis.error_reply('UNPREPARED') end
local now = shard.now

-- Returns how many members a set has that is sorted by time, and the earliest time among them and now.
local function measure(key)
  local size = redis.call('ZCOUNT', key, '-inf', '(+inf')
  local first = size > 0 and listings.first(key)
  return size, first and math.min(now, first.time) or now
end

-- Returns how many members the queue has, how many are due, and the earliest deadline among them and now. It skips from
-- the first member of one stage to the first of the next.
local function measureQueue(keys)
  local size, backlog, earliest, from = redis.call('ZLEXCOUNT', keys.queue, '(', '+'), 0, now, '('
  for _ = 1, math.min(size, MAX_STAGES) do
    local member = listings.firstQueued(keys, from)
    if not member then break end
    local _, due, _, stage = listings.parseQueued(member)
    if stage then
      earliest = math.min(earliest, due)
      backlog = backlog + redis.call('ZLEXCOUNT', keys.queue, listings.dueInQueue(stage, now))
    end
    from = '(' .. (stage and stage .. '!' or member)
  end
  return size, backlog, earliest
end

-- A damaged index must not hide the other counts.
local function countPaused(keys)
  local prefix = indexes.prefix('', 'paused')
  return tonumber(redis.pcall('ZLEXCOUNT', keys.index, '[' .. prefix, '(' .. prefix .. '\255')) or 0
end

local function count(timer)
  local keys = timer.keys
  local waiting, earliestDeadline = measure(keys.due)
  local firing, earliestLeaseEnd = measure(keys.leases)
  local queued, queuedBacklog, earliestQueued = measureQueue(keys)
  return {
    waiting + queued,
    firing,
    redis.call('ZCOUNT', keys.dead, '-inf', '(+inf'),
    queuedBacklog + (waiting > 0 and redis.call('ZCOUNT', keys.due, '-inf', shards.digits(now)) or 0),
    now - math.min(earliestDeadline, earliestLeaseEnd, earliestQueued),
    redis.call('HGET', shard.meta, timer.name .. ':suspended') and 1 or 0,
    countPaused(keys),
  }
end

return { now, timers.readAll(shard, count) }
