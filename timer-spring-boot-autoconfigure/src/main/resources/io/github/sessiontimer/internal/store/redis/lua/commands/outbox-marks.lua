-- Lists a page of one table's marks that are not yet expiring.
--
-- KEYS: the shard's meta, then the default timer's keys (see lib/shards).
-- ARGV: the request, with `table`, `offset` and `limit`.    Reply: the time, and the marks.
local marks = include('lib/outbox-marks')
local shards = include('lib/shards')

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end

local score = marks.scoreOfTable(request.table)
local found = redis.call('ZRANGE', timer.keys.ended, score, score, 'BYSCORE', 'LIMIT', request.offset, request.limit)
for i, member in ipairs(found) do
  found[i] = string.sub(member, #marks.PREFIX + 1)
end
return { shard.now, found }
