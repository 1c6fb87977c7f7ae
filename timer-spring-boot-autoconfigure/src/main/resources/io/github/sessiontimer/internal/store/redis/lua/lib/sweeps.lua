-- Forgets the ended timers, and the histories, that have been remembered long enough.
local budgets = include('lib/budgets')
local shards = include('lib/shards')

local sweeps = {}

-- Returns the size of the payload that an ended timer keeps for its successor. Most have none, and need no decoding.
local function successorSize(record)
  local entry = record and string.find(record, 'successor', 1, true) and include('lib/records').decode(record)
  return entry and entry.successor and entry.successor.size
end

-- Returns whether more may be left.
function sweeps.sweep(shard, timer)
  local keys, budget = timer.keys, budgets.new()
  local ids = redis.call('ZRANGE', keys.ended, '-inf', shards.digits(shard.now), 'BYSCORE', 'LIMIT', 0, budget.weight)
  if #ids == 0 then return false end

  -- A name with this first byte is no session's. It may be a history, which is long, and need not be read.
  local sessionIds = {}
  for i, id in ipairs(ids) do
    sessionIds[i] = string.byte(id) == 255 and '\255' or id
  end
  local count, payloadFields = 0, {}
  for i, record in ipairs(redis.call('HMGET', keys.records, unpack(sessionIds))) do
    if budgets.isSpent(budget) then break end
    local size = successorSize(record)
    if size then table.insert(payloadFields, include('lib/records').successorField(ids[i])) end
    budgets.spend(budget, size and budgets.RECORD or budgets.PLAIN, size or 0)
    count = i
  end
  if #payloadFields > 0 then redis.call('HDEL', keys.payloads, unpack(payloadFields)) end
  redis.call('HDEL', keys.records, unpack(ids, 1, count))
  redis.call('ZREMRANGEBYRANK', keys.ended, 0, count - 1)
  return budgets.isSpent(budget)
end

return sweeps
