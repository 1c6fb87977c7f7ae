-- Applies any calls of a batch: reads their entries, runs each command's transition, and saves the outcome.
-- commands/write describes the batch and the results.
local budgets = include('lib/budgets')
local entries = include('lib/entries')
local timers = include('lib/timers')
local transitions = include('lib/call-transitions')
local workspaces = include('lib/workspaces')

local calls = {}

local FULL = 'OOM Redis has reached maxmemory, and takes no new timers. Stops and deliveries go on.'

-- Returns a workspace for each timer that is sound, by its place in the request.
local function openWorkspaces(shard, batch, first)
  local idsByTimer, opened = {}, {}
  for i = first, #batch.calls do
    for _, command in ipairs(batch.shapes[batch.calls[i]]) do
      local ids = idsByTimer[command.timer] or {}
      idsByTimer[command.timer], ids[#ids + 1] = ids, batch.ids[i]
    end
  end
  for n, ids in pairs(idsByTimer) do
    local timer = shard.request.timers[n]
    if not timers.check(shard, timer) then opened[n] = workspaces.open(shard, timer, ids) end
  end
  return opened
end

-- Returns why no call of this shape can be applied, if there is a reason.
local function findRefusal(shard, batch, commands)
  for _, command in ipairs(commands) do
    if batch.full and command.grows then return FULL end
    local damage = shard.request.timers[command.timer].damage
    if damage then return damage end
  end
end

-- A running timer whose member was removed from its sorted set by hand would never fire. It counts as stopped, just as
-- a plain timer would be, so that a start begins it anew.
local function endIfUnlisted(workspace, slot)
  local shouldBeListed = slot.storedKey and not slot.changed and entries.isRunning(slot.entry)
  if shouldBeListed and not redis.call('ZRANK', slot.storedKey, slot.storedMember) then
    slot.storedKey = nil
    workspaces.put(workspace, slot, entries.stopped(slot.entry, workspace.timer, workspace.shard.now))
  end
end

local function applyCommand(workspace, id, command, budget)
  local slot, hasRecord = workspaces.slot(workspace, id), workspace.records[id]
  budgets.spend(budget, hasRecord and budgets.RECORD or budgets.PLAIN, workspaces.storedBytes(slot))
  if command.op == 'import' then return include('lib/imports').apply(workspace, slot, command) end
  if command.op == 'start' and hasRecord then endIfUnlisted(workspace, slot) end

  local result, entry = transitions[command.op](slot.entry, command, workspace.timer, workspace.shard.now)
  if entry then workspaces.put(workspace, slot, entry) end
  return result
end

-- Gives a command this call's own sequence number and payload, and returns the place of the next value.
local function bindValues(command, values, place)
  if command.numbered then
    command.sequence, place = values[place], place + 1
  end
  if command.hasPayload then
    command.payload, place = values[place], place + 1
  end
  return place
end

-- Goes on after the plain calls that already have their `results`, until the batch or the budget ends.
function calls.applyRest(shard, batch, results)
  local first = #results + 1
  local opened, budget, place = openWorkspaces(shard, batch, first), budgets.new(), batch.firstValue
  for i = first, #batch.calls do
    if budgets.isSpent(budget) then break end
    local commands = batch.shapes[batch.calls[i]]
    local refusal = findRefusal(shard, batch, commands)
    for _, command in ipairs(commands) do
      place = bindValues(command, batch.values, place)
      results[#results + 1] = refusal and { 'ERROR', refusal }
        or applyCommand(opened[command.timer], batch.ids[i], command, budget)
    end
  end
  for _, workspace in pairs(opened) do
    workspaces.save(workspace)
  end
end

return calls
