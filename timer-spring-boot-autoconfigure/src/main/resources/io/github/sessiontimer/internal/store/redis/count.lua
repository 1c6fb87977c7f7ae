-- Counts one timer's entries, and writes nothing.
-- Reply: the time, pending, firing, dead, backlog, the age of the oldest that is due, and 1 if delivery is suspended.

local t = openTimer(1)
if checkTypes(t) then return redis.error_reply(t.broken) end

local function size(key) return redis.call('ZCOUNT', key, '-inf', '(+inf') end

local claimed = inRuns(t)
local _, firstDue = head(t.due, claimed)
local _, firstLeaseEnd = head(t.leases)
local oldest = firstRunEnd(t, math.min(now, firstDue or now, firstLeaseEnd or now))
local backlog = math.max(0, redis.call('ZCOUNT', t.due, '-inf', digits(now)) - claimed)

-- Skips through the queue from one stage's first member to the next stage's.
local from = '('
for _ = 1, 100 do
  local member = redis.call('ZRANGE', t.queue, from, '+', 'BYLEX', 'LIMIT', 0, 1)[1]
  if not member then break end
  local _, due, _, stage = parseQueued(member)
  if stage then
    oldest = math.min(oldest, due)
    backlog = backlog + redis.call('ZLEXCOUNT', t.queue, '[' .. stage .. ' ', '(' .. queueBound(stage, now + 1))
  end
  from = '(' .. (stage and stage .. '!' or member)
end

local pending = math.max(0, size(t.due) - claimed) + redis.call('ZLEXCOUNT', t.queue, '(', '+')
local suspended = redis.call('HGET', META, t.name .. ':suspended')
return { now, pending, size(t.leases) + claimed, size(t.dead), backlog, now - oldest, suspended and 1 or 0 }
