-- Sets a key that lives for a millisecond, or reads it, which has Redis expire it now if its time has come.
-- KEYS: the beacon.    ARGV: set, or look.    Reply: 1 while the key exists, else 0.

if ARGV[1] == 'set' then
  redis.call('DEL', KEYS[1]) -- A removal comes first, so that a full Redis lets the rest through.
  redis.call('SET', KEYS[1], '', 'PX', 1)
  return { 1 }
end
return { redis.call('EXISTS', KEYS[1]) }
