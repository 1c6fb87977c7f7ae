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
  local timerList, idsByTimer, opened = shard.request.timers, {}, {}
  for n = 1, #timerList do
    idsByTimer[n] = {}
  end
  for i = first, #batch.calls do
    local id, commands = batch.ids[i], batch.shapes[batch.calls[i]]
    for n = 1, #commands do
      local ids = idsByTimer[commands[n].timer]
      ids[#ids + 1] = id
    end
  end
  for n, ids in ipairs(idsByTimer) do
    if #ids > 0 and not timers.check(shard, timerList[n]) then opened[n] = workspaces.open(shard, timerList[n], ids) end
  end
  return opened
end

-- Returns, by the place of each shape whose calls cannot be applied, the result that says why.
local function findRefusals(shard, batch)
  local refusals = {}
  for place, commands in ipairs(batch.shapes) do
    for _, command in ipairs(commands) do
      local reason = (batch.full and command.grows and FULL) or shard.request.timers[command.timer].damage
      if reason and not refusals[place] then refusals[place] = { 'ERROR', reason } end
    end
  end
  return refusals
end

-- A running timer whose member was removed from its sorted set by hand would never fire. It counts as stopped, just as
-- a plain timer would be, so that a start begins it anew.
local function endIfUnlisted(workspace, slot)
  local shouldBeListed = workspace.records[slot.id] and slot.storedKey and not slot.changed
  if
    shouldBeListed
    and entries.isRunning(slot.entry)
    and not redis.call('ZRANK', slot.storedKey, slot.storedMember)
  then
    slot.storedKey = nil
    workspaces.put(workspace, slot, entries.stopped(slot.entry, workspace.timer, workspace.now))
  end
end

local function applyCommand(workspace, id, command, budget, asOf)
  if command == asOf then return 1 end
  local op, slot = command.op, workspaces.slot(workspace, id)
  local isPlain = not (workspace.records[id] or command.grouped or command.traced)
  budgets.spend(budget, isPlain and budgets.PLAIN or budgets.RECORD, slot.storedBytes)
  if op == 'import' then return include('lib/imports').apply(workspace, slot, command) end
  if op == 'start' and slot.entry.state ~= 'ended' then endIfUnlisted(workspace, slot) end

  local entry = slot.entry
  if entry.token and op ~= 'status' then entry = include('lib/provisional-claims').undone(entry, workspace) end
  local now = asOf and transitions.timeOf(command, entry, asOf) or workspace.now
  local result, changed = transitions[op](entry, command, workspace.timer, now, asOf)
  if changed then workspaces.put(workspace, slot, changed) end
  return result
end

-- The same for a timer that keeps a history, which costs as much as another record.
local function applyAndNote(workspace, id, command, budget, asOf)
  local history, slot = include('lib/history'), workspaces.slot(workspace, id)
  local before = history.before(slot.entry)
  local result = applyCommand(workspace, id, command, budget, asOf)
  history.noteCall(workspace, slot, command, result, before)
  budgets.spend(budget, budgets.RECORD, 0)
  return result
end

-- The calls of a shape share its commands, which get each call's own values in turn. Returns the next place.
local function bindValues(commands, values, place)
  for n = 1, #commands do
    local command = commands[n]
    if command.numbered then
      command.sequence, place = values[place], place + 1
    end
    if command.hasPayload then
      command.payload, place = values[place], place + 1
    end
    if command.traced then
      command.trace, place = values[place], place + 1
    end
    if command.freshUntil then
      command.time, command.mark, place = tonumber(values[place]), values[place + 1], place + 2
    end
    if command.hasRules then
      local stages, hours = values[place + 1], values[place + 2]
      command.time, command.forecastFrom, command.forecastUntil, command.forecastDue, command.forecastMoves =
        struct.unpack('>ddddd', values[place])
      command.stages, command.hours, place = stages ~= '' and stages or nil, hours ~= '' and hours or nil, place + 3
    end
    if command.grouped then
      command.group, place = values[place], place + 1
    end
  end
  return place
end

-- Returns the result of a call that needs more answers about business hours, or nil.
local function findQuestions(opened, id, commands, asOf)
  local rehearsals = include('lib/rehearsals')
  if not rehearsals.isNeeded(opened, id, commands, asOf) then return nil end
  -- The rehearsal has to meet the same entries as the call.
  for _, command in ipairs(commands) do
    local workspace = opened[command.timer]
    if command.op == 'start' then endIfUnlisted(workspace, workspaces.slot(workspace, id)) end
  end
  return rehearsals.findQuestions(opened, id, commands, asOf)
end

-- Goes on after the plain calls that already have their `results`, until the batch or the budget ends.
function calls.applyRest(shard, batch, results)
  local first, values, nextValue = #results + 1, batch.values, batch.firstValue
  local opened, budget = openWorkspaces(shard, batch, first), budgets.new()
  local refusals = findRefusals(shard, batch)
  for i = first, #batch.calls do
    if budgets.isSpent(budget) then break end
    local id, shape = batch.ids[i], batch.calls[i]
    local commands = batch.shapes[shape]
    nextValue = bindValues(commands, values, nextValue)
    local asOf = commands[1].op == 'asOf' and commands[1]
    local outboxRows = asOf and asOf.mark and include('lib/outbox-rows')
    local refusal = refusals[shape]
      or (outboxRows and outboxRows.findSkip(shard, asOf))
      or (commands[1].mayAsk and findQuestions(opened, id, commands, asOf))
    if outboxRows and not refusal then outboxRows.take(shard, asOf) end
    for n = 1, #commands do
      local workspace = opened[commands[n].timer]
      local apply = not refusal and workspace.timer.keepHistory and applyAndNote or applyCommand
      results[#results + 1] = refusal or apply(workspace, id, commands[n], budget, asOf)
    end
  end
  for _, workspace in pairs(opened) do
    workspaces.save(workspace)
  end
  if shard.takenRows then include('lib/outbox-rows').saveMarks(shard) end
end

return calls
