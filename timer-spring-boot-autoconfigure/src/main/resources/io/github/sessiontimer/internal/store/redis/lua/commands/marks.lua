-- Does one of the things that Marks.java describes, in one ledger (see lib/marks).
--
-- Request, beside what lib/shards describes: `action`, and the arguments of the method with that name.
-- Reply: the time, and that method's result.
local shards = include('lib/shards')

local request = cmsgpack.unpack(ARGV[1])
local shard, ends, actions = shards.open(request), KEYS[3], {}
if not shard then return redis.error_reply('UNPREPARED') end

function actions.keptUntil()
  return redis.call('ZRANGE', ends, request.time, request.time, 'BYSCORE', 'LIMIT', request.offset, request.limit)
end

function actions.keepFor()
  local scoresAndNames = {}
  for n, name in ipairs(request.names) do
    scoresAndNames[2 * n - 1], scoresAndNames[2 * n] = shard.now + request.span, name
  end
  shards.beginWithRemoval(shard)
  return redis.call('ZADD', ends, 'XX', unpack(scoresAndNames))
end

-- A turn is a mark without a position. Its holder knows it by its end.
function actions.takeTurn()
  local heldUntil = tonumber(redis.call('ZSCORE', ends, request.name)) or 0
  -- A turn that ends more than a span ahead was taken before the clock was set back.
  local isHeld = heldUntil > shard.now and (request.span == 0 or heldUntil <= shard.now + request.span)
  if isHeld and heldUntil ~= request.heldUntil then return 0 end
  shards.beginWithRemoval(shard)
  redis.call('ZADD', ends, shard.now + request.span, request.name)
  return shard.now + request.span
end

return { shard.now, actions[request.action]() }
