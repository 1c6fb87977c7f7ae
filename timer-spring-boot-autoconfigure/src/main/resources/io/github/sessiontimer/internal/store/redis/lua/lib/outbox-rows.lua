-- Applies each row of the outbox once. OutboxStore.java explains why this is enough. A row is a call whose first
-- command is an `asOf` with `table`, `mark` and `freshUntil`.
local marks = include('lib/outbox-marks')

local rows = {}

local REPEATED, READ_TOO_LONG_AGO = { 'SKIPPED', 1 }, { 'SKIPPED', 0 }

local function keyOfMarks(shard, row) return shard.request.timers[row.timer].keys.ended end

-- Returns the result of each command of a row that must be skipped, or nil.
function rows.findSkip(shard, row)
  local isInThisBatch = shard.takenRows and shard.takenRows.byMark[row.mark]
  if isInThisBatch or redis.call('ZSCORE', keyOfMarks(shard, row), marks.PREFIX .. row.mark) then return REPEATED end
  return shard.now > row.freshUntil and READ_TOO_LONG_AGO or nil
end

-- Notes the mark of a row that is being applied, for `saveMarks`.
function rows.take(shard, row)
  local taken = shard.takenRows or { key = keyOfMarks(shard, row), byMark = {}, scoresAndMarks = {} }
  local count = #taken.scoresAndMarks
  row.score = row.score or marks.scoreOfTable(row.table)
  taken.scoresAndMarks[count + 1], taken.scoresAndMarks[count + 2] = row.score, marks.PREFIX .. row.mark
  shard.takenRows, taken.byMark[row.mark] = taken, true
end

function rows.saveMarks(shard) redis.call('ZADD', shard.takenRows.key, unpack(shard.takenRows.scoresAndMarks)) end

return rows
