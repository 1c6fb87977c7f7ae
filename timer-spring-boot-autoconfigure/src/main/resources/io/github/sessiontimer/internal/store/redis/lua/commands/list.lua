-- Reads a stretch of a list of one timer's sessions.
--
-- KEYS: the shard's meta, then the timer's keys (see lib/shards).
-- ARGV: the request, which is a selection (see lib/selections) with `limit`, at most 100, and maybe `after`, a place
--   (see lib/ranges).
-- Reply: the time; what it found, each { time, ticket, session id, status, group, when it was paused or died or -1,
--   error }; and the place to go on after, as { time, ticket, session id }, or 0 at the end of the list.
local indexes = include('lib/indexes')
local ranges = include('lib/ranges')
local records = include('lib/records')
local selections = include('lib/selections')
local shards = include('lib/shards')
local timers = include('lib/timers')
local transitions = include('lib/call-transitions')

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
local damage = timers.check(shard, timer) or indexes.findDamage(timer)
if damage then return redis.error_reply(damage) end

local now, state = shard.now, request.state
local places = ranges.readAll(selections.rangesOf(request, timer.keys, now), request.after, request.limit)
if #places == 0 then return { now, {}, 0 } end

-- A pending timer needs no record, and a dead letter is listed even if its record is corrupt.
local function entryAt(place, record)
  local entry = record and records.decode(record)
  if entry or place.member then return entry end
  if state == 'pending' then return { state = state, due = place.time } end
  if state == 'dead' then
    local reason = include('lib/quarantine').describeCorrupt(record or '')
    return { state = state, due = place.time, at = place.time, error = reason }
  end
end

local ids, found = {}, {}
for i, place in ipairs(places) do
  ids[i] = place.id
end
for i, record in ipairs(redis.call('HMGET', timer.keys.records, unpack(ids))) do
  local place = places[i]
  local entry = entryAt(place, record)
  if entry and selections.includes(request, place, entry) then
    local status = transitions.status(entry, request, timer, now)
    local since = (state == 'paused' and entry.paused) or (state == 'dead' and entry.at) or -1
    found[#found + 1] = { place.time, place.ticket, place.id, status, entry.group or '', since, entry.error or '' }
  end
end

local last = places[request.limit]
return { now, found, last and { last.time, last.ticket, last.id } or 0 }
