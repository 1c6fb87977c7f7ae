-- Reads a page of the old set and a page of the ledger for the scanner. Writes nothing.
--
-- KEYS: the old set, the ledger.
-- ARGV: how many of the old set's entries to skip, the cursor in the ledger, the page size.
-- Reply: the entries, as member, score, member, ...; the next cursor; the sessions whose markers may disagree with the
--   store.
local ledger = include('lib/ledger')
local markers = include('lib/markers')
local times = include('lib/times')

local set, ledgerKey = KEYS[1], KEYS[2]
local offset, cursor, size = tonumber(ARGV[1]), ARGV[2], tonumber(ARGV[3])
local now = times.now()

-- Entries can sort before the markers or after them. A page has only one of the two kinds.
local function pageOfEntries()
  local before = markers.firstRank(set)
  if offset < before then
    return redis.call('ZRANGE', set, offset, math.min(offset + size, before) - 1, 'WITHSCORES')
  end
  local first = offset + markers.count(set)
  return redis.call('ZRANGE', set, first, first + size - 1, 'WITHSCORES')
end

-- True if a marker is missing or past its deadline, or if a call has not finished its steps.
local function needsRecheck(record)
  for member in pairs(record.members) do
    local score = markers.scoreOf(set, member)
    if not score or (markers.isMarkerScore(score) and markers.deadlineOf(score) < now) then return true end
  end
  return record.change or record.open or record.holds or not next(record.members)
end

local entries = pageOfEntries()
local nextCursor, fields = unpack(redis.call('HSCAN', ledgerKey, cursor, 'COUNT', size))
local toRecheck = {}
for i = 1, #fields, 2 do
  if fields[i] ~= '' and needsRecheck(ledger.decode(fields[i + 1])) then table.insert(toRecheck, fields[i]) end
end
return { entries, nextCursor, toRecheck }
