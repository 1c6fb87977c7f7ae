-- Sets a timer aside as a dead letter when its record cannot be used, so that it holds up no other.
local records = include('lib/records')
local shards = include('lib/shards')

local quarantine = {}

function quarantine.describeCorrupt(record)
  local hex = string.gsub(string.sub(record, 1, 256), '.', function(c) return string.format('%02x', string.byte(c)) end)
  return 'The stored record is corrupt. It began with these bytes, in hex: ' .. hex
end

-- Writes the dead letter at once, and returns its entry. The payload stays with it.
function quarantine.bury(timer, id, reason, now)
  local keys = timer.keys
  local due = tonumber(redis.call('ZSCORE', keys.due, id))
  local payload = redis.call('HGET', keys.payloads, id)
  local entry = {
    state = 'dead',
    at = now,
    error = reason,
    due = due and due >= 0 and due < 2 ^ 62 and due or now,
    size = payload and #payload or nil,
  }
  redis.call('HSET', keys.records, id, cmsgpack.pack(entry))
  redis.call('ZADD', keys.dead, shards.digits(now), id)
  for _, key in ipairs({ keys.due, keys.leases, keys.ended }) do
    redis.call('ZREM', key, id)
  end
  redis.call('HDEL', keys.payloads, records.successorField(id))
  -- The script's reply names the dead letters that it has made.
  timer.buried = timer.buried or {}
  table.insert(timer.buried, { id, '', reason })
  return entry
end

return quarantine
