-- Plain starts and stops of one timer, as batch.lua would apply them, without its cost of getting ready.
-- KEYS: meta, due, records.
-- ARGV: layout, epoch, notAfter, the timer's field of runs; the plan, with a letter for each call: `k` starts unless it
--   runs, `r` restarts and `s` stops; the timeout of all starts, or ''; then each call's session id; and if the starts
--   need a hint, the channel and the hint.
-- Reply: the time, then each call's result. A batch with anything out of the ordinary gets the time alone, has changed
--   nothing, and is left to batch.lua.

local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local try, due, plan, timeout = redis.pcall, KEYS[2], ARGV[5], tonumber(ARGV[6])
local first, last = 7, 6 + #plan

local meta = try('HMGET', KEYS[1], 'layout', 'epoch', ARGV[4])
if meta[1] ~= ARGV[1] or meta[2] ~= ARGV[2] or now > tonumber(ARGV[3]) then return redis.error_reply('UNPREPARED') end
if meta[3] then return { now } end

-- For a large batch, it pays to ask first whether the hash holds anything but its placeholder.
if #plan < 16 or try('HLEN', KEYS[3]) ~= 1 or not try('HGET', KEYS[3], '') then
  local records = try('HMGET', KEYS[3], unpack(ARGV, first, last))
  for i = 1, #plan do
    if records[i] ~= false then return { now } end
  end
end

local STARTED, ALREADY_RUNNING, RESTARTED, STOPPED, NOT_FOUND = 0, 1, 2, 0, 2
local KEEP, STOP = string.byte('ks', 1, 2)

-- A write that would grow memory, but changes nothing, finds out whether Redis is full before a removal hides it.
if timeout and string.byte(plan) == STOP and try('HSETNX', KEYS[1], 'layout', ARGV[1]) ~= 0 then return { now } end

local reply, score = { now }, timeout and string.format('%.0f', now + timeout)
for i = 1, #plan do
  local op, id = string.byte(plan, i), ARGV[first + i - 1]
  local changed, result
  if op == STOP then
    changed, result = try('ZREM', due, id), NOT_FOUND
  elseif op == KEEP then
    changed, result = try('ZADD', due, 'NX', score, id), ALREADY_RUNNING
  else
    changed, result = try('ZADD', due, score, id), RESTARTED
  end
  -- All write to one key, so only the first can fail.
  if changed ~= 0 and changed ~= 1 then return { now } end
  reply[i + 1] = changed == 0 and result or op == STOP and STOPPED or STARTED
end

if ARGV[last + 1] and tonumber(redis.call('ZRANGE', due, 0, 0, 'WITHSCORES')[2]) == now + timeout then
  try('PUBLISH', ARGV[last + 1], ARGV[last + 2])
end
return reply
