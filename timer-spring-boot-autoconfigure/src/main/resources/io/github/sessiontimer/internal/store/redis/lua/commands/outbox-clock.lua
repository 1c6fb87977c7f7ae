-- Reads the shard's clock.
--
-- KEYS: the shard's meta.    ARGV: the request.    Reply: the time.
local shards = include('lib/shards')

local shard = shards.open(cjson.decode(ARGV[1]), KEYS)
if not shard then return redis.error_reply('UNPREPARED') end
return { shard.now }
