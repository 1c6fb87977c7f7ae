-- Gives up to 250 provisional claims their final token. An entry that is held under another token is left alone.
--
-- KEYS: the shard's meta, then the timer's keys (see lib/shards).
-- ARGV: the request, with the tokens `provisional` and `token`; then the session ids.
-- Reply: the time, and the session ids that are no longer held.
local plainLeases = include('lib/plain-leases')
local records = include('lib/records')
local shards = include('lib/shards')
local timers = include('lib/timers')

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
if timers.check(shard, timer) then return redis.error_reply(timer.damage) end
shards.beginWithRemoval(shard)

local oldPrefix, newPrefix = plainLeases.prefix(request.provisional), plainLeases.prefix(request.token)

-- Returns the record under its final token, or nil. It may have that already, if this call is a repeat.
local function admitted(record)
  if string.sub(record, 1, #oldPrefix) == oldPrefix then return newPrefix .. string.sub(record, #oldPrefix + 1) end
  local entry = records.decode(record)
  if not entry or (entry.token ~= request.provisional and entry.token ~= request.token) then return nil end
  entry.token = request.token
  return records.encode(entry)
end

local ids, idsAndRecords, lost = { unpack(ARGV, 2) }, {}, {}
for i, record in ipairs(redis.call('HMGET', timer.keys.records, unpack(ids))) do
  local changed = record and admitted(record)
  if changed then
    idsAndRecords[#idsAndRecords + 1] = ids[i]
    idsAndRecords[#idsAndRecords + 1] = changed
  else
    lost[#lost + 1] = ids[i]
  end
end
if #idsAndRecords > 0 then redis.call('HSET', timer.keys.records, unpack(idsAndRecords)) end
if timer.ordered then include('lib/turns').pass(shard, timer, request.provisional, #lost == 0 and request.token) end

shards.finishWrite(shard)
return { shard.now, lost }
