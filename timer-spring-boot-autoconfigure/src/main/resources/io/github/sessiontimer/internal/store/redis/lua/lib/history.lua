-- Keeps the last changes of each session, for a timer that has `keepHistory`. MemoryHistory.java does the same.
--
-- A session's history is one field of `records`, under a name that no session has. A member of `ended` with that name
-- has it swept when its last change has run out, by the first release as well. It is text: a line `<count> <keep>`, and
-- then a line for each change, oldest first: `<time> <action> <stage> <sequence> <next deadline> <instance> <text>`.
local shards = include('lib/shards')

local history = {}

local MAX_CHANGES = 50

-- The action for the result of a start or a stop, and for any other command that has answered 1.
local BY_RESULT =
  { STARTED = 'started', RESTARTED = 'restarted', STOPPED = 'stopped', FIRING = 'stopped', STALE = 'stale' }
local BY_COMMAND = {
  pause = 'paused',
  resume = 'resumed',
  replay = 'replayed',
  discard = 'discarded',
  reschedule = 'rescheduled',
  fireNow = 'rescheduled',
  stopInGroup = 'stopped',
}
local TEXTS = { fireNow = 'fired now', stopInGroup = 'with its group' }

function history.fieldOf(id) return '\255history ' .. id end

-- Returns what a note tells of an entry as it is before a transition changes it.
function history.before(entry)
  if entry.state == 'ended' then return { ended = true } end
  return { stage = entry.stage, sequence = entry.sequence }
end

-- Notes a change that has left the entry `after`, for `save` to write. The text has no line break.
function history.note(workspace, id, action, text, before, after)
  local shard = workspace.shard
  local nextAt = not after.paused
    and ((after.state == 'pending' and after.due) or (after.state == 'retrying' and after.at))
  shard.nowText = shard.nowText or shards.digits(shard.now)
  -- stylua: ignore
  local line = table.concat({
    shard.nowText, action, before.stage or '', before.sequence or '', nextAt and shards.digits(nextAt) or '',
    shard.request.instance, text,
  }, ' ')
  workspace.notes = workspace.notes or {}
  local lines = workspace.notes[id] or {}
  workspace.notes[id], lines[#lines + 1] = lines, line
end

local function describeCall(command, result, before)
  local op = command.op
  if op == 'import' then
    local action = result == 1 and ((command.time and 'started') or (not before.ended and 'stopped'))
    return action, 'taken in from outside'
  end
  if result == 'STALE' then return 'stale', 'a late ' .. op end
  if result == 'FIRING' then return 'stopped', 'while a handler had it' end
  return result == 1 and BY_COMMAND[op] or BY_RESULT[result], TEXTS[op] or ''
end

-- Notes what a command has done, unless that is nothing.
function history.noteCall(workspace, slot, command, result, before)
  local action, text = describeCall(command, result, before)
  if not action then return end
  if action == 'started' or action == 'restarted' then before.stage = slot.entry.stage end
  if command.op == 'start' or command.op == 'stop' then before.sequence = command.sequence end
  history.note(workspace, slot.id, action, text, before, slot.entry)
end

-- Notes that a poll has taken back a delivery whose lease had run out.
function history.noteLostLease(workspace, id, after)
  local action = after.state == 'dead' and 'dead' or 'failed'
  history.note(workspace, id, action, 'its lease ran out', history.before(after), after)
end

-- Returns the stored text with these lines added, and without those that are too many or too old.
local function append(stored, lines, keep, now)
  local _, headerEnd, count = string.find(stored, '^(%d+) %d+\n')
  local text = (headerEnd and string.sub(stored, headerEnd + 1) or '') .. table.concat(lines, '\n') .. '\n'
  local first = 1
  count = (tonumber(count) or 0) + #lines
  while count > MAX_CHANGES or (tonumber(string.match(text, '^%d+', first)) or 0) + keep <= now do
    local lineEnd = string.find(text, '\n', first, true)
    if lineEnd == #text then break end
    first, count = lineEnd + 1, count - 1
  end
  return string.format('%d %.0f\n', math.min(count, MAX_CHANGES), keep)
    .. (first == 1 and text or string.sub(text, first))
end

-- Writes the workspace's notes.
function history.save(workspace)
  local keys, keep, now = workspace.timer.keys, workspace.timer.keepHistory, workspace.shard.now
  local fields, added = {}, {}
  for id, lines in pairs(workspace.notes) do
    fields[#fields + 1], added[#added + 1] = history.fieldOf(id), lines
  end
  local forgottenAt, texts, expiries = shards.digits(now + keep), {}, {}
  for i, stored in ipairs(redis.call('HMGET', keys.records, unpack(fields))) do
    texts[2 * i - 1], texts[2 * i] = fields[i], append(stored or '', added[i], keep, now)
    expiries[2 * i - 1], expiries[2 * i] = forgottenAt, fields[i]
  end
  redis.call('ZADD', keys.ended, unpack(expiries))
  redis.call('HSET', keys.records, unpack(texts))
  workspace.notes = nil
end

return history
