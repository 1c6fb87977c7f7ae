-- Lets a call through that keeps losing its compare-and-set to other instances. It reserves its session for a moment,
-- and their calls for that session are put off. A shard has one reservation: its end, the lane's token, and the id.
local reservations = {}

local SPAN = 250000

-- Returns the lane and the session id, if there is a reservation. One that ends too far ahead predates a clock's jump.
local function read(shard)
  if not shard.reserved then return end
  local ends, lane, idAt = struct.unpack('>I7Bc0', shard.reserved)
  if ends > shard.now and ends <= shard.now + SPAN then return lane, string.sub(shard.reserved, idAt) end
end

function reservations.excludes(shard, sessionId)
  local lane, id = read(shard)
  return id == sessionId and lane ~= shard.request.lane
end

-- Takes the reservation for a call that has lost once more, and gives it back once the call is through.
function reservations.update(shard, sessionId, isThrough)
  local lane, id = read(shard)
  if isThrough and (not lane or id == sessionId) then
    shard.reserved = false
    redis.call('HDEL', shard.meta, 'reserved')
  elseif not isThrough and not lane then
    shard.reserved = struct.pack('>I7Bc0', shard.now + SPAN, #shard.request.lane, shard.request.lane) .. sessionId
    redis.call('HSET', shard.meta, 'reserved', shard.reserved)
  end
end

return reservations
