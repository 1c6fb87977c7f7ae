-- Finds work for the sweep, and writes nothing.
-- ARGV: how many of the old set's entries to pass over; the cursor in the ledger; the page size.
-- Reply: the entries that are no markers, as member, score, ...; the next cursor; the sessions whose markers may
--   disagree with the store.

local offset, cursor, size = tonumber(ARGV[1]), ARGV[2], tonumber(ARGV[3])

local below = redis.call('ZCOUNT', OLD, '-inf', '(' .. digits(MARKER))
local first = offset < below and offset or offset + redis.call('ZCOUNT', OLD, digits(MARKER), '(' .. digits(MARKER_END))
local last = offset < below and math.min(first + size, below) - 1 or first + size - 1
local entries = redis.call('ZRANGE', OLD, first, last, 'WITHSCORES')

local function isDoubtful(e)
  for member in pairs(e.members) do
    local score = scoreOf(member)
    if not score or (isMarker(score) and (score - MARKER) * 1000 < now) then return true end
  end
  return e.change or e.open or e.holds or not next(e.members)
end

local nextCursor, fields = unpack(redis.call('HSCAN', LEDGER, cursor, 'COUNT', size))
local doubtful = {}
for i = 1, #fields, 2 do
  if fields[i] ~= '' and isDoubtful(decode(fields[i + 1])) then table.insert(doubtful, fields[i]) end
end
return { entries, nextCursor, doubtful }
