-- Readies a shard for the other commands: checks the user's rights and the layout, and makes the placeholders.
--
-- Request, beside what lib/shards describes: `create`, which lets a shard that has no layout get this one; `epoch`, for
--   a shard that has none; and `fence`, which sets that epoch in any case, so that every batch on its way is refused.
--   `newGeneration` is for lib/generations, and `application` and `unnamed` are for lib/declarations.
-- Reply: the time, the stored layout or '', the epoch, the generations or '', the application's timers, then the
--   commands that the user may not run.
local declarations = include('lib/declarations')
local generations = include('lib/generations')
local placeholders = include('lib/placeholders')
local shards = include('lib/shards')

local request = cmsgpack.unpack(ARGV[1])
local META = KEYS[1]
local denied = {}

-- Redis does not always name the command that it denies to a script, and a denial halfway would leave half a change.
-- So each command that the scripts use is tried here. Returns its result, or nil and the error.
local function try(command, ...)
  local result = redis.pcall(command, ...)
  local err = type(result) == 'table' and result.err
  if not err then return result end
  if string.find(err, 'NOPERM') or string.find(err, 'ACL') or string.find(err, 'user executing the script') then
    table.insert(denied, command)
  end
  return nil, err
end

local clock, noClock = try('TIME')
local meta, unreadable = try('HMGET', META, 'layout', 'epoch')
-- A removal comes first, so that a full Redis lets the rest through and a replica refuses all of it.
local _, unwritable = try('HDEL', META, '-')
if #denied > 0 then return { 0, '', '', '', {}, unpack(denied) } end
if noClock then return redis.error_reply('NOTIME ' .. noClock) end
if unreadable or unwritable then return redis.error_reply((unreadable or unwritable) .. ' (' .. META .. ')') end

local now, storedLayout, storedEpoch = clock[1] * 1000000 + clock[2], meta[1], meta[2]
local layout = storedLayout or (request.create and request.layout)
local epoch = not request.fence and storedEpoch or request.epoch
if layout ~= request.layout then return { now, layout or '', epoch, '', {} } end
local rival = request.unnamed and declarations.findRival(META, request)
if rival then return redis.error_reply('UNNAMED ' .. string.sub(rival, 2)) end
if not storedLayout or epoch ~= storedEpoch then try('HSET', META, 'layout', layout, 'epoch', epoch) end

for place, timer in ipairs(request.timers) do
  generations.dropIfEvicted(META, layout, timer.name, shards.keysOf(place))
  redis.pcall('HSET', META, timer.name .. ':prepared', layout)
end
placeholders.make(#request.timers)

local keys = shards.keysOf(1)
try('TYPE', META)
try('HGET', META, '')
try('HSET', keys.records, '', placeholders.FILLER)
try('HSETNX', keys.records, '', placeholders.FILLER)
try('HINCRBY', META, 'writes', 0)
try('ZADD', keys.schedule, 'NX', '+inf', '')
try('ZREM', keys.schedule, '\255')
try('ZSCORE', keys.schedule, '')
try('ZMSCORE', keys.schedule, '')
try('ZRANGE', keys.schedule, 0, 0)
try('ZCOUNT', keys.schedule, 0, 0)
try('ZLEXCOUNT', keys.index, '-', '-')
try('PUBLISH', request.channel, '')
local mayWork = #denied == 0 or denied[1] == 'PUBLISH'
local declared, timers = {}, {}
for _, timer in ipairs(request.timers) do
  declared[timer.name] = true
end
if mayWork then
  epoch, timers = declarations.update(META, request, epoch, declared)
end
return { now, layout, epoch, mayWork and generations.update(META, request, now) or '', timers, unpack(denied) }
