-- What the move does with a shard's `meta` hash, and with the server that holds it.
-- MoveCalls.java describes each action.
--
-- KEYS: the meta, and for `probe` a sorted set that pollers sweep.
-- ARGV: the request, a MessagePack map with `action` and its arguments.
local request, META, actions = cmsgpack.unpack(ARGV[1]), KEYS[1], {}

local PROBE = '\255probe' -- No session id has the first byte.

local function now()
  local clock = redis.call('TIME')
  return clock[1] * 1000000 + clock[2]
end

local function layout() return redis.call('HGET', META, 'layout') or '' end

-- A full Redis lets a script through whose first write is a removal.
local function beginWithRemoval() redis.call('HDEL', META, '-') end

function actions.layout() return { layout(), now() } end

function actions.refused()
  local refused = {}
  for _, command in ipairs({ { 'SCAN', 0, 'COUNT', 1 }, { 'HSCAN', META, 0 }, { 'ZMSCORE', META, '' } }) do
    local err = redis.pcall(unpack(command)).err
    if err and not string.find(err, 'WRONGTYPE') then refused[#refused + 1] = { command[1], err } end
  end
  return { refused }
end

function actions.scan() return redis.call('SCAN', request.cursor, 'MATCH', request.pattern, 'COUNT', 1000) end

function actions.fields() return redis.call('HSCAN', META, request.cursor, 'COUNT', 500) end

-- An end that lies too far ahead predates a jump of the clock.
function actions.takeTurn()
  local holder, ends = string.match(redis.call('HGET', META, 'mover') or '', '^(%S+) (%d+)$')
  local left = (tonumber(ends) or 0) - now()
  if holder ~= request.mover and left > 0 and left <= request.span then return { 0 } end
  beginWithRemoval()
  redis.call('HSET', META, 'mover', string.format('%s %.0f', request.mover, now() + request.span))
  return { 1 }
end

function actions.endTurn()
  local holder = string.match(redis.call('HGET', META, 'mover') or '', '^%S+')
  if holder == request.mover then redis.call('HDEL', META, 'mover') end
  return { 0 }
end

function actions.probe()
  if layout() ~= request.layout then return redis.error_reply('UNPREPARED') end
  local wasMissing = redis.call('ZADD', KEYS[2], 0, PROBE)
  local listeners = redis.pcall('PUBLISH', request.channel, request.hint)
  return { wasMissing, type(listeners) == 'number' and listeners or 0 }
end

function actions.endProbe() return { redis.call('ZREM', KEYS[2], PROBE) } end

function actions.inherit()
  if layout() ~= request.layout then return redis.error_reply('UNPREPARED') end
  beginWithRemoval()
  for field, value in pairs(request.fields) do
    redis.call('HSETNX', META, field, value)
  end
  for _, declared in ipairs(request.declared) do
    include('lib/declarations').add(META, declared)
  end
  local writes = tonumber(redis.call('HGET', META, 'writes')) or 0
  redis.call('HINCRBY', META, 'writes', math.max(1, request.writes - writes))
  return { 0 }
end

function actions.changeLayout()
  if layout() ~= request.layout then return redis.error_reply('UNPREPARED') end
  beginWithRemoval()
  for _, field in ipairs(request.without) do
    redis.call('HDEL', META, field)
  end
  if request.to == '' then return { redis.call('HDEL', META, 'layout') } end
  return { redis.call('HSET', META, 'layout', request.to) }
end

return actions[request.action]()
