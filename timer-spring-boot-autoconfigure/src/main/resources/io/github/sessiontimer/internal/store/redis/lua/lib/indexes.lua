-- A timer's `index` lists what its other sorted sets cannot: the entries of each group, and, under the empty group,
-- those that are paused and the retries that wait in the queue. All members have the score 0, and so are sorted as
-- text: `<group>\255<letter of the state><time> <session id>`. No UTF-8 text has that byte.
--
-- The records are the truth. The first release changes them without touching the index, so a member counts only if its
-- session's record calls for it. commands/mend puts the rest right.
local indexStatus = include('lib/index-status')
local records = include('lib/records')

local indexes = {}

local LETTERS = { pending = 'p', paused = 'h', firing = 'f', retrying = 'r', dead = 'd' }

-- Returns the state in which an entry is listed, and the time by which that list is sorted.
function indexes.placeOf(entry)
  local state = entry.state
  if entry.paused and (state == 'pending' or state == 'retrying') then
    return 'paused', math.max(0, entry.due - entry.paused)
  end
  return state, (state == 'retrying' or state == 'dead') and entry.at or entry.due
end

-- Returns how the members of one list begin.
function indexes.prefix(group, state) return group .. '\255' .. LETTERS[state] end

-- Returns the bounds, for BYLEX, of a group's members in all states.
function indexes.ofGroup(group) return '[' .. group .. '\255', '(' .. group .. '\255\255' end

-- Returns the session id and the time in a member, or nothing if it is malformed.
function indexes.parse(member)
  local time, id = string.match(member, '\255%a(%d+) (.+)$')
  return id, tonumber(time)
end

-- Returns the members that an entry calls for, as the keys of a table.
function indexes.membersOf(id, entry)
  local state, time = indexes.placeOf(entry)
  if state == 'ended' then return {} end
  local members, ungrouped = {}, '\255' .. LETTERS[state] .. string.format('%016.0f ', time) .. id
  if entry.group then members[entry.group .. ungrouped] = true end
  if state == 'paused' or (state == 'retrying' and entry.parked) then members[ungrouped] = true end
  return members
end

-- Returns a change of the index, for the functions below to fill and to write.
function indexes.newChange() return { added = {}, removed = {} } end

-- Plans what turns one result of `membersOf` into another.
function indexes.plan(change, old, new)
  local added, removed = change.added, change.removed
  for member in pairs(new) do
    if not old[member] then
      added[#added + 1], added[#added + 2] = '0', member
    end
  end
  for member in pairs(old) do
    if not new[member] then removed[#removed + 1] = member end
  end
end

-- Runs a command for as many arguments at a time as Lua can pass, and returns whether Redis has taken all.
local function run(command, key, arguments)
  for first = 1, #arguments, 998 do
    local result = redis.pcall(command, key, unpack(arguments, first, math.min(first + 997, #arguments)))
    if type(result) == 'table' then return false end
  end
  return true
end

-- A damaged index must not hold up any timer. Lists report it, and it is built anew once it has been deleted.
function indexes.write(shard, timer, change)
  if not (run('ZADD', timer.keys.index, change.added) and run('ZREM', timer.keys.index, change.removed)) then
    indexStatus.requestMending(shard)
  end
end

-- Returns an error if the key is no sorted set.
function indexes.findDamage(timer)
  local found = redis.call('TYPE', timer.keys.index).ok
  if found == 'zset' or found == 'none' then return nil end
  return string.format('WRONGTYPE The key %s holds a %s, not a zset. Rename or delete it.', timer.keys.index, found)
end

-- Replaces each of these members that is stale by what its session's record calls for. Returns the sessions' entries,
-- by id, as far as they have a sound record.
function indexes.repair(shard, timer, members)
  if #members == 0 then return {} end
  local ids, entries, change = {}, {}, indexes.newChange()
  for i, member in ipairs(members) do
    ids[i] = indexes.parse(member) or ''
  end
  for i, record in ipairs(redis.call('HMGET', timer.keys.records, unpack(ids))) do
    local entry = record and records.decode(record) or nil
    local wanted = entry and indexes.membersOf(ids[i], entry) or {}
    if not wanted[members[i]] then indexes.plan(change, { [members[i]] = true }, wanted) end
    entries[ids[i]] = entry
  end
  indexes.write(shard, timer, change)
  return entries
end

return indexes
