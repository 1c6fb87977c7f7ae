-- Marks let a change from outside be applied only once. See Mark.java, whose fields a call's `mark` has, with `ledger`
-- as the place of that ledger's keys: a hash of positions, and a sorted set of the times at which they are forgotten.
local shards = include('lib/shards')

local marks = {}

local SWEEP_LIMIT = 500

local unsaved, putOff, damages = {}, {}, {}

local function keysOf(request, ledger)
  local first = shards.KEYS_PER_TIMER * #request.timers + 2 * ledger
  return KEYS[first], KEYS[first + 1]
end

-- Found only later, it would leave a mark without its change.
local function findDamage(request, ledger)
  local positions, ends = keysOf(request, ledger)
  return shards.findWrongType(positions, 'hash') or shards.findWrongType(ends, 'zset') or false
end

-- Returns why the call must be left out, if it must.
function marks.check(shard, mark)
  if damages[mark.ledger] == nil then damages[mark.ledger] = findDamage(shard.request, mark.ledger) end
  if damages[mark.ledger] then return { 'DAMAGED', damages[mark.ledger] } end
  -- An earlier change of this series has gone to the model, and must not be overtaken.
  if putOff[mark.name] then return { 'LATER' } end
  local saved = unsaved[mark.name]
  local position = saved and saved.position
    or tonumber(redis.call('HGET', (keysOf(shard.request, mark.ledger)), mark.name))
    or 0
  if position >= mark.position then return { 'MARK', 'REPEATED' } end
  if position < mark.after then return { 'MARK', 'EARLY' } end
  if mark.notAfter and (shard.now < mark.notBefore or shard.now > mark.notAfter) then return { 'MARK', 'LATE' } end
  if mark.generation and mark.generation ~= shard.generation then return { 'MARK', 'LATE' } end
end

function marks.putOff(mark) putOff[mark.name] = true end

function marks.save(mark) unsaved[mark.name] = mark end

function marks.flush(shard)
  for name, mark in pairs(unsaved) do
    local positions, ends = keysOf(shard.request, mark.ledger)
    redis.call('HSET', positions, name, mark.position)
    redis.call('ZADD', ends, mark.keptUntil or shard.now + mark.keptFor, name)
  end
end

-- Forgets some of the marks whose time is over.
function marks.sweep(shard, ledger)
  local positions, ends = keysOf(shard.request, ledger)
  local names = redis.pcall('ZRANGE', ends, '-inf', shard.now, 'BYSCORE', 'LIMIT', 0, SWEEP_LIMIT)
  if #names > 0 then
    redis.pcall('ZREM', ends, unpack(names))
    redis.pcall('HDEL', positions, unpack(names))
  end
end

return marks
