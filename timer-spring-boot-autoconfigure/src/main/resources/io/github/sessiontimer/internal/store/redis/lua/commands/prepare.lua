-- Readies a shard for the other commands: checks the user's rights and the layout, and makes the placeholders.
--
-- KEYS: the shard's meta, then for each of up to 100 timers its due, leases, queue, dead, ended, records, payloads and
--   index.
-- ARGV: the request.
-- Request: `layout`; `create`, which lets a shard that has no layout get this one; `epoch`, for a shard that has none;
--   `fence`, which sets that epoch in any case, so that every batch still on its way is refused; and `channel`.
-- Reply: the time, the stored layout or '', the epoch, 1 if it created the shard, then the commands that the user may
--   not run.
local indexStatus = include('lib/index-status')

local request = cjson.decode(ARGV[1])
local META, DUE, QUEUE, RECORDS = KEYS[1], KEYS[2], KEYS[4], KEYS[7]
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
local meta, unreadable = try('HMGET', META, 'layout', 'epoch', 'unscanned')
-- A removal comes first, so that a full Redis lets the rest through and a replica refuses all of it.
local _, unwritable = try('HDEL', META, '-')
if #denied > 0 then return { 0, '', '', 0, unpack(denied) } end
if noClock then return redis.error_reply('NOTIME ' .. noClock) end
if unreadable or unwritable then return redis.error_reply((unreadable or unwritable) .. ' (' .. META .. ')') end

local now, storedLayout, storedEpoch = clock[1] * 1000000 + clock[2], meta[1], meta[2]
local layout = storedLayout or (request.create and request.layout)
local epoch = not request.fence and storedEpoch or request.epoch
if layout ~= request.layout then return { now, layout or '', epoch, 0 } end
if not storedLayout or epoch ~= storedEpoch then try('HSET', META, 'layout', layout, 'epoch', epoch) end
if not storedLayout then try('HSET', META, indexStatus.FIELD, indexStatus.NEVER) end
-- commands/mend has had to leave the records out. If the user may run HSCAN by now, the indexes are mended again.
if meta[3] and not redis.pcall('HSCAN', META, 0, 'COUNT', 1).err then
  try('HDEL', META, indexStatus.FIELD, 'unscanned')
end

-- With a placeholder no key is ever missing, which a slot's migration would answer with TRYAGAIN or an abort.
-- A key of the wrong type is passed over here, and reported by the calls that need it.
-- A hash with a long value is never packed into a list, in which each lookup would scan all the records.
local FILLER = string.rep('.', 256)
for first = 2, #KEYS, 8 do
  local due, leases, queue, dead, ended, records, payloads, index = unpack(KEYS, first, first + 7)
  for _, key in ipairs({ due, leases, dead, ended }) do
    redis.pcall('ZADD', key, 'NX', '+inf', '')
  end
  redis.pcall('ZADD', queue, 'NX', 0, '')
  redis.pcall('ZADD', index, 'NX', 0, '')
  redis.pcall('HSETNX', records, '', FILLER)
  redis.pcall('HSETNX', payloads, '', FILLER)
end

try('TYPE', META)
try('HGET', META, '')
try('HLEN', META)
try('HSET', RECORDS, '', FILLER)
try('HSETNX', RECORDS, '', FILLER)
try('HINCRBY', META, 'tickets', 0)
try('ZADD', DUE, 'NX', '+inf', '')
try('ZREM', DUE, '\255')
try('ZREMRANGEBYRANK', DUE, 1, 0)
try('ZSCORE', DUE, '')
try('ZRANK', DUE, '')
try('ZRANGE', DUE, 0, 0)
try('ZCOUNT', DUE, 0, 0)
try('ZLEXCOUNT', QUEUE, '-', '-')
try('PUBLISH', request.channel, '')
return { now, layout, epoch, storedLayout and 0 or 1, unpack(denied) }
