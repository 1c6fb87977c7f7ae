-- Makes sure that a timer's keys are as the other modules expect them.
local timers = {}

local KINDS = { 'due', 'leases', 'queue', 'dead', 'ended', 'records', 'payloads' }
local CHECKS_PER_READ = 10

local function findWrongType(keys)
  for _, kind in ipairs(KINDS) do
    local wanted = (kind == 'records' or kind == 'payloads') and 'hash' or 'zset'
    local found = redis.call('TYPE', keys[kind]).ok
    if found ~= wanted and found ~= 'none' then
      return string.format('WRONGTYPE The key %s holds a %s, not a %s. Rename or delete it.', keys[kind], found, wanted)
    end
  end
  return false
end

-- Returns an error if a key has the wrong type, which must be known before the first write, as nothing rolls back.
-- Otherwise turns the timer's runs into leases. A second call in the same script only repeats the answer.
function timers.check(shard, timer)
  if timer.damage == nil then
    timer.damage = findWrongType(timer.keys)
    if timer.runs and not timer.damage then include('lib/runs').turnIntoLeases(shard, timer) end
  end
  return timer.damage
end

-- Returns for each timer of the request what `read(timer, place)` returns, or the error of a damaged key. A check takes
-- longer than such a read. So among many timers, the clock picks a few to check, and the others only if the read fails.
function timers.readAll(shard, read)
  local results, turns = {}, math.ceil(#shard.request.timers / CHECKS_PER_READ)
  for n, timer in ipairs(shard.request.timers) do
    if timer.runs or n % turns == shard.now % turns then timers.check(shard, timer) end
    local ok, result = pcall(read, timer, n)
    if not (ok or timers.check(shard, timer)) then error(result) end
    results[n] = timer.damage or result
  end
  return results
end

return timers
