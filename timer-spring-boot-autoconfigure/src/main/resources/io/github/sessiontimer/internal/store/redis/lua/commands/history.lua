-- Reads what up to 100 timers remember of one session.
--
-- KEYS: the shard's meta, then the keys of each timer (see lib/shards).    ARGV: the request, with the session's `id`.
-- Reply: the time, and for each timer the text that lib/history describes, or ''.
local history = include('lib/history')
local shards = include('lib/shards')

local request = cjson.decode(ARGV[1])
local shard = shards.open(request, KEYS)
if not shard then return redis.error_reply('UNPREPARED') end

local texts = {}
for n, timer in ipairs(request.timers) do
  texts[n] = redis.call('HGET', timer.keys.records, history.fieldOf(request.id)) or ''
end
return { shard.now, texts }
