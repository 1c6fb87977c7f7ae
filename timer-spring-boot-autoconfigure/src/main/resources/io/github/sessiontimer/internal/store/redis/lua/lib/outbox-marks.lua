-- Names and scores the outbox's marks, which are members of the default timer's `ended`. A mark whose row may still
-- exist has a score that no sweep reaches. Once the row is gone it gets a time, and is swept like an ended timer.
local shards = include('lib/shards')

-- No session id has the first byte.
local marks = { PREFIX = '\255outbox ' }

-- Each table has a score of its own, since a service can only tell which rows of its own table are gone.
function marks.scoreOfTable(identity) return shards.digits(8e15 + identity) end

return marks
