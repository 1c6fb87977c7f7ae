-- Readies a shard for the other scripts: checks the user's rights and the layout, and makes the placeholders.
-- KEYS: as in prelude.lua.
-- Request: layout; create, which allows a shard that has none to get it; epoch, for a shard that has none; fence, which
--   sets that epoch in any case, so that every batch still on its way is refused; channel.
-- Reply: the time, the stored layout or '', the epoch, 1 if it created the shard, then the commands that the user may not run.

local request = cjson.decode(ARGV[1])
local META, DUE, QUEUE, RECORDS = KEYS[1], KEYS[2], KEYS[4], KEYS[7]
local reply = { 0, '', '', 0 }

-- Redis does not always name the command that it denies to a script, and a denial halfway would leave half a change.
local function try(command, ...)
  local result = redis.pcall(command, ...)
  local err = type(result) == 'table' and result.err
  if not err then return result end
  if string.find(err, 'NOPERM') or string.find(err, 'ACL') or string.find(err, 'user executing the script') then
    reply[#reply + 1] = command
  end
  return nil, err
end

local clock = try('TIME')
local meta, unreadable = try('HMGET', META, 'layout', 'epoch')
-- A removal comes first, so that a full Redis lets the rest through and a replica refuses all of it.
local _, unwritable = try('HDEL', META, '')
if #reply > 4 then return reply end
if unreadable or unwritable then return redis.error_reply((unreadable or unwritable) .. ' (' .. META .. ')') end

local layout, epoch = meta[1] or (request.create and request.layout), meta[2]
if request.fence or not epoch then epoch = request.epoch end
reply[1], reply[2], reply[3] = clock[1] * 1000000 + clock[2], layout or '', epoch
if layout ~= request.layout then return reply end

if not meta[1] then reply[4] = 1 end
if not meta[1] or epoch ~= meta[2] then try('HSET', META, 'layout', layout, 'epoch', epoch) end

-- With a placeholder no key is ever missing, which a slot's migration would answer with TRYAGAIN or an abort.
-- A key of the wrong type is passed over here, and reported by the calls that need it.
-- A hash with a long value is never packed into a list, in which each lookup would scan all the records.
local FILLER = string.rep('.', 256)
for k = 2, #KEYS, 7 do
  for i = k, k + 4 do redis.pcall('ZADD', KEYS[i], 'NX', i == k + 2 and 0 or '+inf', '') end
  for i = k + 5, k + 6 do redis.pcall('HSETNX', KEYS[i], '', FILLER) end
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
return reply
