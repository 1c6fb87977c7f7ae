-- Lists dead letters, oldest first, and writes nothing. It stops early rather than return much over a mebibyte.
-- Request: offset, limit.
-- Reply: the time, 1 if it stopped early, then for each letter a list: session id, stage, deadline, time of death,
--   attempts, error, and the payload or -1.

local t = openTimer(1)
if checkTypes(t) then return redis.error_reply(t.broken) end

local reply, bytes = { now, 0 }, 0
for _, id in ipairs(redis.call('ZRANGE', t.dead, request.offset, request.offset + request.limit - 1)) do
  if id == '' then break end
  if bytes >= MAX_REPLY_BYTES then
    reply[2] = 1
    break
  end
  local raw = redis.call('HGET', t.records, id) or ''
  local e = decode(raw) or { error = corruption(raw) }
  local payload = redis.call('HGET', t.payloads, id)
  bytes = bytes + #(payload or '')
  reply[#reply + 1] = { id, e.stage or '', e.due or now, e.at or now, e.attempt or 0, e.error or '', payload or -1 }
end
return reply
