-- Collects a script's changes to one timer, and makes them with one command for each key.
local format = include('lib/format')

local saves = {}

local MAX_ARGUMENTS = 1000
-- No poller sleeps longer than this, so a later deadline needs no hint.
local HINT_HORIZON = 60000000

function saves.begin(timer)
  timer.saves = { scores = {}, unscheduled = {}, records = {}, removed = {}, earliest = math.huge, wakeAt = math.huge }
end

-- Returns the lists for the keys that most changes leave alone.
function saves.extras(timer)
  timer.saves.extras = timer.saves.extras or { attached = {}, detached = {}, histories = {} }
  return timer.saves.extras
end

-- Returns those for the index, and by group the earliest time that has entered its queue, and that has left it.
local function indexOf(timer)
  timer.saves.index = timer.saves.index or { listed = {}, unlisted = {}, groups = {}, entered = {}, left = {} }
  return timer.saves.index
end

local function add(list, value) list[#list + 1] = value end

local function addPair(list, first, second)
  local length = #list
  list[length + 1], list[length + 2] = first, second
end

-- Without a score, takes the session out of the schedule.
function saves.score(timer, id, score)
  if not score then return add(timer.saves.unscheduled, id) end
  addPair(timer.saves.scores, score, id)
  if score >= format.PENDING and score < timer.saves.earliest then timer.saves.earliest = score end
end

-- Without a record, removes the session's.
function saves.record(timer, id, record)
  if not record then return add(timer.saves.removed, id) end
  addPair(timer.saves.records, id, record)
end

function saves.list(timer, member) addPair((timer.saves.index or indexOf(timer)).listed, '0', member) end

function saves.unlist(timer, member) add((timer.saves.index or indexOf(timer)).unlisted, member) end

-- Notes that something with this time has 'entered' or has 'left' a group's queue.
function saves.queue(timer, group, change, time)
  local index = timer.saves.index or indexOf(timer)
  if not (index.entered[group] or index.left[group]) then add(index.groups, group) end
  if time < (index[change][group] or math.huge) then index[change][group] = time end
end

-- `change` is { id, notes, erases }, for lib/history.
function saves.history(timer, change) add(saves.extras(timer).histories, change) end

local function run(command, key, arguments)
  for first = 1, #arguments, MAX_ARGUMENTS do
    redis.call(command, key, unpack(arguments, first, math.min(first + MAX_ARGUMENTS - 1, #arguments)))
  end
end

-- A group that is due already tells nothing of this one, as pollers may be passing over it.
local function updateGroups(shard, timer, changes)
  for first = 1, #changes.groups, MAX_ARGUMENTS / 2 do
    local groups = { unpack(changes.groups, first, math.min(first + MAX_ARGUMENTS / 2 - 1, #changes.groups)) }
    local time = include('lib/queues').update(timer.keys, groups, changes, shard.now)
    if time < shard.now + HINT_HORIZON and redis.call('ZCOUNT', timer.keys.groups, shard.now + 1, time - 1) == 0 then
      timer.saves.wakeAt = math.min(timer.saves.wakeAt, time)
    end
  end
end

-- Publishes a hint if there is new work that comes before any that pollers know of.
local function hint(shard, timer)
  local horizon, wakeAt, earliest = shard.now + HINT_HORIZON, timer.saves.wakeAt, timer.saves.earliest
  if earliest < math.min(wakeAt, horizon) and redis.call('ZCOUNT', timer.keys.schedule, 0, earliest - 1) == 0 then
    wakeAt = earliest
  end
  if wakeAt < horizon then
    local message = string.format('%s %d %.0f', timer.name, shard.request.shard, math.max(0, wakeAt - shard.now))
    redis.pcall('PUBLISH', shard.request.channel, message)
  end
end

-- Returns an error if a key that is to be written has the wrong type. Reading has shown that the first two have not.
function saves.findDamage(timer)
  local shards, keys = include('lib/shards'), timer.keys
  if timer.saves.extras then return shards.findDamage(timer) end
  return timer.saves.index and (shards.findWrongType(keys.index, 'zset') or shards.findWrongType(keys.groups, 'zset'))
end

function saves.flush(shard, timer)
  local keys, all, index, extras = timer.keys, timer.saves, timer.saves.index, timer.saves.extras
  shard.hasChanged = shard.hasChanged
    or index
    or extras
    or #all.unscheduled + #all.scores + #all.removed + #all.records > 0
  run('ZREM', keys.schedule, all.unscheduled)
  run('ZADD', keys.schedule, all.scores)
  run('HDEL', keys.records, all.removed)
  run('HSET', keys.records, all.records)
  if index then
    run('ZREM', keys.index, index.unlisted)
    run('ZADD', keys.index, index.listed)
    updateGroups(shard, timer, index)
  end
  if extras then
    run('HDEL', keys.attachments, extras.detached)
    run('HSET', keys.attachments, extras.attached)
    if #extras.histories > 0 then include('lib/history').write(shard, timer, extras.histories) end
  end
  hint(shard, timer)
end

return saves
