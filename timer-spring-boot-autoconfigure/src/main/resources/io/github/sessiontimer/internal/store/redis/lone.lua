-- One plain start or stop, as batch.lua would apply it, at a third of the cost to a caller that waits for it alone.
-- KEYS: meta, due, records.
-- ARGV: layout, epoch, notAfter, the timer's field of runs, session id. For a start also its timeout, and NX to keep a
--   running timer or '' to restart it; and if it needs a hint, the channel and the hint.
-- Reply: the time and the result. Anything out of the ordinary gets the time alone, has changed nothing, and is left to
--   batch.lua.

local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local due, id = KEYS[2], ARGV[5]

local meta = redis.pcall('HMGET', KEYS[1], 'layout', 'epoch', ARGV[4])
if meta[1] ~= ARGV[1] or meta[2] ~= ARGV[2] or now > tonumber(ARGV[3]) then return redis.error_reply('UNPREPARED') end
if meta[3] or redis.pcall('HGET', KEYS[3], id) then return { now } end

local STARTED, ALREADY_RUNNING, RESTARTED, STOPPED, NOT_FOUND = 0, 1, 2, 0, 2

if not ARGV[6] then
  local removed = redis.pcall('ZREM', due, id)
  return { now, (removed == 1 and STOPPED) or (removed == 0 and NOT_FOUND) or nil }
end

local added
if ARGV[7] == 'NX' then
  added = redis.pcall('ZADD', due, 'NX', now + ARGV[6], id)
  if added == 0 then return { now, ALREADY_RUNNING } end
else
  added = redis.pcall('ZADD', due, now + ARGV[6], id)
end
if added ~= 0 and added ~= 1 then return { now } end

if ARGV[8] and redis.call('ZRANGE', due, 0, 0)[1] == id then redis.pcall('PUBLISH', ARGV[8], ARGV[9]) end
return { now, added == 1 and STARTED or RESTARTED }
