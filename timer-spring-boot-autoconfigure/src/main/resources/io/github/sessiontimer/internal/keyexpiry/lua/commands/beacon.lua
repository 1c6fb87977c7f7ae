-- Sets a key that lives for a millisecond, or reads it. Reading makes Redis expire the key at once if its time is up.
--
-- KEYS: the beacon.
-- ARGV: 'set' or 'look'.
-- Reply: a list of one number: 1 while the key exists, else 0.
if ARGV[1] == 'set' then
  -- At maxmemory, a script whose first write is a removal may do anything after it.
  redis.call('DEL', KEYS[1])
  redis.call('SET', KEYS[1], '', 'PX', 1)
  return { 1 }
end
return { redis.call('EXISTS', KEYS[1]) }
