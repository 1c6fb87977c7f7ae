-- Which timers each application has declared, so that its instances also know of those that they do not declare
-- themselves. The field `declared` of meta has JSON maps: application, timer, and whether that is in use.
--
-- Whoever puts a timer into use, or out of it, changes the epoch. So every instance prepares again before its next
-- batch, and then learns of the timer, or declares it again.
local declarations = {}

local function read(meta)
  local stored = redis.call('HGET', meta, 'declared')
  return stored and cjson.decode(stored) or {}
end

-- Returns each timer of the application, followed by 1 if it is in use and by 0 if it is only left to be swept.
local function list(timers)
  local flat = {}
  for name, inUse in pairs(timers or {}) do
    flat[#flat + 1], flat[#flat + 2] = name, inUse and 1 or 0
  end
  return flat
end

-- Returns the epoch and the application's timers. `changes` has true, false or 'gone' for some timers.
function declarations.update(meta, request, epoch, changes)
  local all = read(meta)
  local timers, hasChanged, changesUse = all[request.application] or {}, false, false
  for name, change in pairs(changes) do
    local was = timers[name]
    if change == 'gone' then
      timers[name] = nil
    else
      timers[name] = change
    end
    hasChanged, changesUse = hasChanged or was ~= timers[name], changesUse or not was ~= not timers[name]
  end
  all[request.application], epoch = timers, changesUse and request.epoch or epoch
  if hasChanged then redis.call('HSET', meta, 'declared', cjson.encode(all), 'epoch', epoch) end
  return epoch, list(timers)
end

-- Adds those of another shard, given as its field has them. A timer that is in use on either stays so.
function declarations.add(meta, stored)
  local all = read(meta)
  for application, timers in pairs(cjson.decode(stored)) do
    all[application] = all[application] or {}
    for name, inUse in pairs(timers) do
      all[application][name] = all[application][name] or inUse
    end
  end
  redis.call('HSET', meta, 'declared', cjson.encode(all))
end

-- Returns another application that has used the namespace and has no name either. Those begin with a question mark.
function declarations.findRival(meta, request)
  for application in pairs(read(meta)) do
    if application ~= request.application and string.sub(application, 1, 1) == '?' then return application end
  end
end

return declarations
