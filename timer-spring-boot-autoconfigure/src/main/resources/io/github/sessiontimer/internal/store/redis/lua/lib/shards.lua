-- What every command does with its shard: read the clock and the `meta` hash, and tell pollers and replicas of a write.
--
-- A request is JSON with `layout`, `channel`, `shard` and `timers`. Each timer has `name`, `remember`, `keepFired` and
-- `ordered`, and may have `keepHistory`, in which case the request also names its `instance`.
-- The shard's keys are its meta hash and then eight for each timer. All times are microseconds.
local shards = {}

-- No poller sleeps longer than this, so a later deadline needs no hint.
local HINT_HORIZON = 60000000

-- Lua's own conversion keeps only 14 digits of a number.
function shards.digits(number) return string.format('%.0f', number) end

-- Returns the shard, or nil if it must be prepared first. Gives each timer its `keys`, and its `runs` if it has any.
function shards.open(request, keys)
  local clock = redis.pcall('TIME')
  local fields = { 'layout', 'epoch' }
  for n, timer in ipairs(request.timers) do
    fields[n + 2] = timer.name .. ':runs'
  end
  local meta = redis.pcall('HMGET', keys[1], unpack(fields))
  -- An error has no layout either. After any error here, commands/prepare says what is wrong.
  if clock.err or meta[1] ~= request.layout then return nil end

  for n, timer in ipairs(request.timers) do
    local due, leases, queue, dead, ended, records, payloads, index = unpack(keys, 8 * n - 6, 8 * n + 1)
    -- stylua: ignore
    timer.keys = {
      due = due, leases = leases, queue = queue, dead = dead, ended = ended, records = records, payloads = payloads,
      index = index,
    }
    if meta[n + 2] then timer.runs = meta[n + 2] end
  end
  return { request = request, meta = keys[1], epoch = meta[2], now = clock[1] * 1000000 + clock[2] }
end

-- At maxmemory, a script whose first write is a removal may do anything after it. On a replica, this is what fails.
-- The field never exists. It must not be the empty one, which lib/index-status uses.
function shards.beginWithRemoval(shard) redis.call('HDEL', shard.meta, '-') end

-- Tries a write that could grow memory but changes nothing. Returns Redis's error if it is refused.
function shards.tryGrowingWrite(shard)
  local result = redis.pcall('HSETNX', shard.meta, 'layout', shard.request.layout)
  return type(result) == 'table' and result.err or nil
end

-- Publishes a hint if the script has made work that comes before any that pollers know of. `timer.earliestAdded` is
-- the earliest deadline that it has added to `due`, and `timer.wakeAt` the earliest time of any other new work.
local function hint(shard, timer)
  local horizon, wakeAt = shard.now + HINT_HORIZON, timer.wakeAt
  if timer.earliestAdded and timer.earliestAdded < math.min(wakeAt or horizon, horizon) then
    local earliest = tonumber(redis.call('ZRANGE', timer.keys.due, 0, 0, 'WITHSCORES')[2])
    if earliest and earliest >= timer.earliestAdded then wakeAt = earliest end
  end
  if wakeAt and wakeAt < horizon then
    local message = string.format('%s %d %.0f', timer.name, shard.request.shard, math.max(0, wakeAt - shard.now))
    redis.pcall('PUBLISH', shard.request.channel, message)
  end
end

-- The last step of a script that writes.
function shards.finishWrite(shard)
  -- WAIT covers only what its own connection wrote, so a call that replicas must confirm always writes.
  if shard.request.confirm then redis.call('HINCRBY', shard.meta, 'confirmed', 1) end
  for _, timer in ipairs(shard.request.timers) do
    hint(shard, timer)
  end
end

return shards
