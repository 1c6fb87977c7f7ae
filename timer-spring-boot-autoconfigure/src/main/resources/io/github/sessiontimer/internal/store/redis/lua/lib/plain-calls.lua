-- Starts and stops plain timers. A plain timer has no record, so its start is a bare ZADD and its stop a bare ZREM.
local plainCalls = {}

local MAX_TIMERS_READ_IN_BULK = 4

local function stop(keys, id)
  local removed = redis.pcall('ZREM', keys.due, id)
  return (removed == 1 and 'STOPPED') or (removed == 0 and 'NOT_FOUND') or nil
end

local function start(timer, id, command, now)
  if not command.score then
    local due = command.absolute and math.max(now, command.time) or now + command.time
    command.score = string.format('%.0f', due)
    timer.earliestAdded = math.min(timer.earliestAdded or due, due)
  end
  local added
  if command.restart then
    added = redis.pcall('ZADD', timer.keys.due, command.score, id)
  else
    added = redis.pcall('ZADD', timer.keys.due, 'NX', command.score, id)
  end
  return (added == 1 and 'STARTED') or (added == 0 and (command.restart and 'RESTARTED' or 'ALREADY_RUNNING')) or nil
end

-- Returns false if the session of this call has no record. One command reads a timer's records for the whole batch,
-- unless so many timers would each read all of it that a command for each call is less work.
local function readRecord(shard, batch, i, timer, recordsByTimer)
  if #shard.request.timers > MAX_TIMERS_READ_IN_BULK then
    return redis.pcall('HGET', timer.keys.records, batch.ids[i])
  end
  if not recordsByTimer[timer] then
    recordsByTimer[timer] = redis.pcall('HMGET', timer.keys.records, unpack(batch.ids))
  end
  return recordsByTimer[timer][i]
end

-- Applies calls from the front of a batch, for as long as each is one plain command for a session without a record.
-- Returns their results. It also stops at an error of Redis, which lib/calls then meets again and explains.
-- commands/write describes the batch.
function plainCalls.applyLeading(shard, batch)
  local results, recordsByTimer = {}, {}
  for i, shape in ipairs(batch.calls) do
    local command = batch.shapes[shape][1]
    local timer = shard.request.timers[command.timer]
    if not command.plain or timer.runs or batch.full then break end

    if readRecord(shard, batch, i, timer, recordsByTimer) ~= false then break end

    if command.op == 'stop' then
      results[i] = stop(timer.keys, batch.ids[i])
    else
      results[i] = start(timer, batch.ids[i], command, shard.now)
    end
    if not results[i] then break end
  end
  return results
end

return plainCalls
