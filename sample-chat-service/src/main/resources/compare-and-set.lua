-- Replaces a chat, unless it has changed since it was read.
-- KEYS: chat
-- ARGV: the value that was read ('' for none), the new value, the seconds to keep it (0 for ever)
-- Reply: 1 if it was replaced, otherwise 0
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[2])
if ARGV[3] ~= '0' then redis.call('EXPIRE', KEYS[1], ARGV[3]) end
return 1
