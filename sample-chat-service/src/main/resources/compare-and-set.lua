-- Replaces a chat, unless it has changed since it was read.
-- KEYS: chat    ARGV: the value read ('' for none), the new value, seconds to keep it (0 for good)    Reply: 1 if replaced
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then
  return 0
end
redis.call('SET', KEYS[1], ARGV[2])
if ARGV[3] ~= '0' then
  redis.call('EXPIRE', KEYS[1], ARGV[3])
end
return 1
