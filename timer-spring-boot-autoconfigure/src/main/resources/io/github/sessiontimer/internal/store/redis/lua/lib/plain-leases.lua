-- Claims and acknowledges many plain timers with a few commands for all. While a plain timer is in its first delivery,
-- its record is the text `!<token> <deadline>`, which is cheap to make and to recognize.
local plainLeases = {}

-- Printing a score costs Redis more than finding its member, so timers that share one deadline get a list of one.
local function deadlinesOf(due, ids)
  local deadlines = { redis.call('ZSCORE', due, ids[1]) }
  if #ids > 1 and deadlines[1] ~= redis.call('ZSCORE', due, ids[#ids]) then
    local membersAndScores = redis.call('ZRANGE', due, 0, #ids - 1, 'WITHSCORES')
    for i = 2, #ids do
      deadlines[i] = membersAndScores[2 * i]
    end
  end
  -- A score below zero, such as a -inf set by hand, would not fit the record.
  for i = 1, #deadlines do
    if tonumber(deadlines[i]) >= 0 then break end
    deadlines[i] = '0'
  end
  return deadlines
end

-- Returns how the record of each plain timer begins that is held under this token.
function plainLeases.prefix(token) return '!' .. token .. ' ' end

-- Leases the first members of `due`, which `ids` must be. `leaseEnds` is text. Returns the timers' deadlines as text:
-- one for each, or just one if they share it.
function plainLeases.grant(timer, ids, token, leaseEnds)
  local keys, prefix = timer.keys, plainLeases.prefix(token)
  local deadlines = deadlinesOf(keys.due, ids)
  local sharedRecord = #deadlines == 1 and prefix .. deadlines[1]
  local records, leases = {}, {}
  for i = 1, #ids do
    records[2 * i - 1], leases[2 * i - 1] = ids[i], leaseEnds
    records[2 * i], leases[2 * i] = sharedRecord or prefix .. deadlines[i], ids[i]
  end
  redis.call('ZADD', keys.leases, unpack(leases))
  redis.call('HSET', keys.records, unpack(records))
  redis.call('ZREMRANGEBYRANK', keys.due, 0, #ids - 1)
  return deadlines
end

-- Removes plain timers that have been handled, which leave nothing behind.
function plainLeases.finish(timer, ids)
  redis.call('ZREM', timer.keys.leases, unpack(ids))
  redis.call('HDEL', timer.keys.records, unpack(ids))
end

return plainLeases
