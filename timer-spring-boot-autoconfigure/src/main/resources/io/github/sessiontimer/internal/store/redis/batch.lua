-- Applies a batch of calls in order. One that cannot be applied fails alone.
-- Request: epoch, notAfter, starts (whether any command is one), commands, and calls, each of which is the index of a
--   command, or a list of indexes to be applied all or none.
-- ARGV: the request, each call's session id, then the payloads that commands point to.
-- Reply: the time, then for each call its result, the list of its results, or an error as a string.

-- The caller may have given up on this batch, and gone on to a later call that must not be overtaken.
if epoch ~= request.epoch or now > request.notAfter then return redis.error_reply('UNPREPARED') end

local STARTED, ALREADY_RUNNING, RESTARTED, STALE = 0, 1, 2, 3
local STOPPED, FIRING, NOT_FOUND = 0, 1, 2

local commands, calls = request.commands, request.calls

-- A write that would grow memory, but changes nothing, finds out whether Redis is full before a removal hides it.
local full
if request.starts then
  local probe = redis.pcall('HSETNX', META, 'layout', layout)
  if type(probe) == 'table' then
    if not string.find(probe.err, 'OOM', 1, true) then return probe end
    full = 'OOM Redis has reached maxmemory, and takes no new timers. Stops and deliveries go on.'
  end
end
if full or not request.starts then beginWithRemoval() end

-- The hot path: a session that has no record and is in no run is just a member of `due`. Returns nothing for any other.
local function applyPlain(c, id, position)
  local t = c.t
  local records = t.recordsOfBatch
  if not records then
    records = redis.pcall('HMGET', t.records, unpack(ARGV, 2, #calls + 1))
    t.recordsOfBatch = records
  end
  if records[position] ~= false or (t.changed and t.changed[id]) then return nil end
  local claimed = inRuns(t)
  if claimed > 0 then
    local rank = redis.pcall('ZRANK', t.due, id)
    if rank and (type(rank) ~= 'number' or rank < claimed) then return nil end
  end

  if c.op == 'stop' then
    local removed = redis.pcall('ZREM', t.due, id)
    return (removed == 1 and STOPPED) or (removed == 0 and NOT_FOUND) or nil
  end
  if full then return nil end
  if not c.score then
    c.due = c.absolute and math.max(now, c.time) or now + c.time
    c.score = digits(c.due)
  end
  if claimed > 0 and c.due <= t.latestInRuns then return nil end
  local added
  if c.restart then
    added = redis.pcall('ZADD', t.due, c.score, id)
  else
    added = redis.pcall('ZADD', t.due, 'NX', c.score, id)
    if added == 0 then return ALREADY_RUNNING end
  end
  if added ~= 0 and added ~= 1 then return nil end
  if not t.firstAdded or c.due < t.firstAdded then t.firstAdded = c.due end
  return added == 1 and STARTED or RESTARTED
end

for n = 1, #request.timers do openTimer(n) end
for _, c in ipairs(commands) do c.t = request.timers[c.timer] end

local reply = { now }

local function finish()
  writeForReplicas()
  for _, t in ipairs(request.timers) do hint(t) end
  return reply
end

-- Most batches end here, before Lua has built the functions of record.lua and write.lua, which costs more than a call.
for i = 1, #calls do
  local c = commands[calls[i]]
  local result = c and c.plain and applyPlain(c, ARGV[i + 1], i)
  if not result then break end
  reply[i + 1] = result
end
if #reply > #calls then return finish() end
