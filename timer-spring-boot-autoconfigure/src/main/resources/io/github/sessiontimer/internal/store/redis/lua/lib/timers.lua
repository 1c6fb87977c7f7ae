-- Makes sure that a timer's keys are as the other modules expect them.
local timers = {}

local KINDS = { 'due', 'leases', 'queue', 'dead', 'ended', 'records', 'payloads' }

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

return timers
