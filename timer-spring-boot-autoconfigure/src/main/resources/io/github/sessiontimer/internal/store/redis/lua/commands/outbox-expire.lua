-- Has the marks of up to 500 deleted rows swept after a while.
--
-- KEYS: the shard's meta, then the default timer's keys (see lib/shards).
-- ARGV: the request, with the span `after`; then the marks.    Reply: the time.
local marks = include('lib/outbox-marks')
local shards = include('lib/shards')

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
shards.beginWithRemoval(shard)

local score, scoresAndMarks = shards.digits(shard.now + request.after), {}
for i = 1, #ARGV - 1 do
  scoresAndMarks[2 * i - 1], scoresAndMarks[2 * i] = score, marks.PREFIX .. ARGV[i + 1]
end
redis.call('ZADD', timer.keys.ended, 'XX', unpack(scoresAndMarks))
return { shard.now }
