-- Takes each change from outside the store in once, however many instances report it. The changes of a source have
-- rising positions, and the shard keeps the highest that it has taken in. That mark is filed like the record of an
-- ended timer, under a name that no session has, and is swept like one.
local shards = include('lib/shards')
local transitions = include('lib/call-transitions')
local workspaces = include('lib/workspaces')

local imports = {}

-- The change has `source`, `position`, `after` and `remembered`, as in Command.Import. Returns 1 if it is taken in, 0
-- if it had been, or an error.
function imports.apply(workspace, slot, change)
  local timer, now, mark = workspace.timer, workspace.shard.now, '\255' .. change.source
  local reached = tonumber(redis.call('HGET', timer.keys.records, mark)) or 0
  if change.position <= reached then return 0 end
  if change.after > reached then
    return { 'ERROR', 'An earlier change from the same source has not been taken in yet.' }
  end

  local result, entry = transitions.import(slot.entry, change, timer, now)
  if entry then workspaces.put(workspace, slot, entry) end
  workspaces.save(workspace) -- The mark must not be stored without its change.
  redis.call('ZADD', timer.keys.ended, shards.digits(now + change.remembered), mark)
  redis.call('HSET', timer.keys.records, mark, shards.digits(change.position))
  return result
end

return imports
