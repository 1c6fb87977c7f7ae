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
  timer.saves.extras = timer.saves.extras
    or { listed = {}, unlisted = {}, attached = {}, detached = {}, histories = {} }
  return timer.saves.extras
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

function saves.list(timer, member) addPair(saves.extras(timer).listed, '0', member) end

function saves.unlist(timer, member) add(saves.extras(timer).unlisted, member) end

-- Notes that something with this time has 'entered' or has 'left' a group's queue.
function saves.queue(timer, group, change, time)
  local all = timer.saves
  all.queues = all.queues or { groups = {}, entered = {}, left = {} }
  if not (all.queues.entered[group] or all.queues.left[group]) then add(all.queues.groups, group) end
  all.queues[change][group] = math.min(all.queues[change][group] or time, time)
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
  for first = 1, #changes.groups, MAX_ARGUMENTS do
    local groups = { unpack(changes.groups, first, math.min(first + MAX_ARGUMENTS - 1, #changes.groups)) }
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

function saves.flush(shard, timer)
  local keys, all, extras = timer.keys, timer.saves, timer.saves.extras
  shard.hasChanged = shard.hasChanged or extras or #all.unscheduled + #all.scores + #all.removed + #all.records > 0
  run('ZREM', keys.schedule, all.unscheduled)
  run('ZADD', keys.schedule, all.scores)
  run('HDEL', keys.records, all.removed)
  run('HSET', keys.records, all.records)
  if extras then
    run('ZREM', keys.index, extras.unlisted)
    run('ZADD', keys.index, extras.listed)
    run('HDEL', keys.attachments, extras.detached)
    run('HSET', keys.attachments, extras.attached)
    if #extras.histories > 0 then include('lib/history').write(shard, timer, extras.histories) end
  end
  if all.queues then updateGroups(shard, timer, all.queues) end
  hint(shard, timer)
end

return saves
