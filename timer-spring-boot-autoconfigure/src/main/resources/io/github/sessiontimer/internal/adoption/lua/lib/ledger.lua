-- The ledger: a hash in the old set's slot that lists each session's markers (see lib/markers). A marker that is listed
-- but missing was removed by an old instance's stop. A session's record has these fields:
--   members   the spellings of its markers, as a set
--   version   changes whenever an earlier answer from the store may no longer be true
--   change    the version at which an old instance's start or stop was found; kept until the store has imported it
--   deadline  the deadline of that start, in microseconds
--   open      set while a new instance's call is on its way to the store
--   holds     one for each start that is on its way: from the version of its look to the time by which it has reached
--             the store or never will
--
-- The ledger's empty field holds the last version. While the ledger has records, the old set has an empty member.
local markers = include('lib/markers')
local times = include('lib/times')

local ledger = {}

-- A record that cannot be read counts as none, which leaves its timer running.
function ledger.decode(packed)
  local ok, record = pcall(cmsgpack.unpack, packed or '')
  if ok and type(record) == 'table' and type(record.members) == 'table' then return record end
  return { version = 0, members = {} }
end

local function hasRecords(key) return redis.call('HLEN', key) > redis.call('HEXISTS', key, '') end

local function addEmptyMember(state)
  markers.put(state.set, '', 0)
  state.hasEmptyMember = true
end

-- The first step of a script that writes. Returns the state that the other functions take.
function ledger.open(set, key)
  local state = {
    set = set,
    key = key,
    now = times.now(),
    hasEmptyMember = markers.scoreOf(set, '') ~= nil,
    lastVersion = tonumber(redis.call('HGET', key, '')) or 0,
  }
  -- At maxmemory, a script whose first write is a removal may do anything after it. So a full Redis still takes stops.
  redis.call('HDEL', key, '\255')
  if not state.hasEmptyMember and hasRecords(key) then
    if markers.count(set) > 0 then
      addEmptyMember(state)
    else
      -- The whole set has been deleted, which must not count as a stop of every timer.
      redis.call('UNLINK', key)
    end
  end
  return state
end

function ledger.nextVersion(state)
  state.lastVersion = math.max(state.now, state.lastVersion + 1)
  return state.lastVersion
end

function ledger.load(state, sessionId) return ledger.decode(redis.call('HGET', state.key, sessionId)) end

function ledger.save(state, sessionId, record)
  if not state.hasEmptyMember then addEmptyMember(state) end
  redis.call('HSET', state.key, sessionId, cmsgpack.pack(record))
end

function ledger.remove(state, sessionId) redis.call('HDEL', state.key, sessionId) end

-- The last step of a script that writes. It always writes, so that WAIT has a write to wait for.
function ledger.close(state)
  redis.call('HSET', state.key, '', times.digits(ledger.nextVersion(state)))
  if state.hasEmptyMember and not hasRecords(state.key) and markers.exists(state.set, '') then
    redis.call('ZREM', state.set, '')
  end
end

return ledger
