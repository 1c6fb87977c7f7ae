-- Reads fields of the timers' hashes, until it has `maxBytes`.
--
-- Request, beside what lib/shards describes: `fields`, each { the timer's place, the kind of key, the field }.
-- Reply: the time, and the values of the first of those fields. '' stands for none.
local shards = include('lib/shards')

local request = cmsgpack.unpack(ARGV[1])
local shard = shards.open(request)
if not shard then return redis.error_reply('UNPREPARED') end

local values, bytes = {}, 0
for n, field in ipairs(request.fields) do
  if bytes >= request.maxBytes then break end
  values[n] = redis.call('HGET', request.timers[field[1]].keys[field[2]], field[3]) or ''
  bytes = bytes + #values[n]
end
return { shard.now, values }
