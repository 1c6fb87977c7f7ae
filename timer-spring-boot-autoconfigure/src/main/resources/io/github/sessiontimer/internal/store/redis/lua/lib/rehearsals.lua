-- Finds the questions about business hours that a call has no answers to (see lib/open-time). A call is applied all or
-- none, so its transitions are first run on copies of its entries.
local entries = include('lib/entries')
local openTime = include('lib/open-time')
local transitions = include('lib/call-transitions')
local workspaces = include('lib/workspaces')

local rehearsals = {}

-- Returns false for the usual calls: those without business hours, and starts that have brought their deadlines.
function rehearsals.isNeeded(opened, id, commands, asOf)
  local hasHours, mayAsk = false, false
  for n = 1, #commands do
    local command = commands[n]
    local op, workspace = command.op, opened[command.timer]
    if op == 'start' then
      if command.hours then
        -- A call that counts from an earlier time counts from a later pause instead, which no forecast need cover.
        hasHours = true
        mayAsk = mayAsk
          or not openTime.forecast(command, asOf and asOf.time or workspace.now)
          or (asOf and workspaces.slot(workspace, id).entry.paused)
      end
    elseif op ~= 'stop' and op ~= 'asOf' then
      local entry = workspaces.slot(workspace, id).entry
      hasHours, mayAsk = hasHours or command.hours or entry.hours or (entry.successor and entry.successor.hours), true
    end
  end
  return hasHours and mayAsk
end

-- Returns { 'ASK', question... }, or nil if the call can be applied. `asOf` is the call's first command, if it is one.
function rehearsals.findQuestions(opened, id, commands, asOf)
  local answers, copies = { known = asOf and asOf.known or {}, missing = { 'ASK' } }, {}
  for _, command in ipairs(commands) do
    local workspace = opened[command.timer]
    local entry = copies[workspace] or entries.copy(workspaces.slot(workspace, id).entry)
    if entry.token then entry = include('lib/provisional-claims').undone(entry, workspace) end
    local now = asOf and transitions.timeOf(command, entry, asOf) or workspace.now
    local _, changed = transitions[command.op](entry, command, workspace.timer, now, answers)
    entry = changed or entry
    copies[workspace] = entry.state == 'ended' and not entry.at and { state = 'ended' } or entry
  end
  return #answers.missing > 1 and answers.missing or nil
end

return rehearsals
