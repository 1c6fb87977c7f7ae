-- Extends leases. An entry that is held under another token is left alone.
-- Request: lease; beginning, which records that the handlers begin now.
-- ARGV: the request, then session id, token, ...
-- Reply: the time, then the positions, from 0, of the leases that are no longer held.

local t = openTimer(1)
if checkTypes(t) then return redis.error_reply(t.broken) end
beginWithRemoval()

local leaseEnds = digits(now + request.lease)
local turn = t.ordered and redis.call('HGET', META, t.name .. ':turn')
local reply = { now }

for i = 2, #ARGV, 2 do
  local id, token = ARGV[i], ARGV[i + 1]
  -- The turn lasts as long as the handler does, even if its timer has been stopped.
  if token == turn then redis.call('HSET', META, t.name .. ':turn-ends', leaseEnds) end
  local run = runOf(t, token)
  if run then dissolve(t, run) end
  local raw = redis.call('HGET', t.records, id)
  local e = raw and decode(raw)
  if e and e.token == token then
    redis.call('ZADD', t.leases, leaseEnds, id)
    if request.beginning then
      e.begun = true
      redis.call('HSET', t.records, id, cmsgpack.pack(e))
    end
  else
    reply[#reply + 1] = i / 2 - 1
  end
end
return reply
