-- Reads the entries of the sessions in a timer's `ids`, into its `records` and `scores`.
local format = include('lib/format')

local entries = {}

-- A score tells something only without a record, or with a lease. Returns false if a key has the wrong type.
function entries.read(timer)
  local records = redis.pcall('HMGET', timer.keys.records, unpack(timer.ids))
  if records.err then return false end
  local ids, places, scores = {}, {}, {}
  for place = 1, #records do
    local record = records[place]
    if not record or format.isLeased(record) then
      ids[#ids + 1], places[#ids + 1] = timer.ids[place], place
    end
  end
  -- With the placeholder there is always something to ask for, which shows that the key is a sorted set.
  local found = redis.pcall('ZMSCORE', timer.keys.schedule, '', unpack(ids))
  if found.err then return false end
  for n = 1, #places do
    scores[places[n]] = found[n + 1] or nil
  end
  timer.records, timer.scores = records, scores
  return true
end

return entries
