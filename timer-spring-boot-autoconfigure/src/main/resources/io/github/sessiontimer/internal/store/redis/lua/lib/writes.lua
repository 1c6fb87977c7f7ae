-- Stores what the model has worked out, if the entry is still what it was. EntryWrite.java makes a write:
--   token                 the entry must be as the claim with this token left it; or else
--   was, wasScore         it must have this record, and this score if one is given. '' stands for none.
--   same                  there is nothing to store
--   record, score         what to store; each is removed if it is absent, but the score stays with `keepsScore`
--   extras                absent, or a map of what few writes have:
--     unlist, list          members of the index
--     entered, left         { group, time } if its head has entered or left a group's queue
--     detach, attach        fields of the attachments, and fields with their values
--     notes, erasesHistory  see lib/history
--     wakeAt                when pollers should come for it, if the pending band does not tell
local format = include('lib/format')
local saves = include('lib/saves')

local writes = {}

local NONE = {}

function writes.fits(write, record, score)
  if write.token then return format.isLeasedUnder(record, write.token) and string.byte(record) == format.CLAIMED end
  return write.was == (record or '') and (not write.wasScore or write.wasScore == (score or ''))
end

local function saveExtras(timer, id, extras)
  if extras.wakeAt then timer.saves.wakeAt = math.min(timer.saves.wakeAt, extras.wakeAt) end
  for _, member in ipairs(extras.unlist or NONE) do
    saves.unlist(timer, member)
  end
  for _, member in ipairs(extras.list or NONE) do
    saves.list(timer, member)
  end
  if extras.left then saves.queue(timer, extras.left[1], 'left', extras.left[2]) end
  if extras.entered then saves.queue(timer, extras.entered[1], 'entered', extras.entered[2]) end
  for _, field in ipairs(extras.detach or NONE) do
    table.insert(saves.extras(timer).detached, field)
  end
  for _, fieldOrValue in ipairs(extras.attach or NONE) do
    table.insert(saves.extras(timer).attached, fieldOrValue)
  end
  if extras.notes or extras.erasesHistory then
    saves.history(timer, { id = id, notes = extras.notes or NONE, erases = extras.erasesHistory })
  end
end

function writes.save(timer, id, write)
  if write.same then return end
  saves.record(timer, id, write.record)
  if not write.keepsScore then saves.score(timer, id, write.score) end
  if write.extras then saveExtras(timer, id, write.extras) end
end

return writes
