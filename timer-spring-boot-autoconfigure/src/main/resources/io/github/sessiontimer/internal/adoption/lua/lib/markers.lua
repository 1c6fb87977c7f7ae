-- Markers in the old set. A live timer keeps its member there, with a score so high that no old poller takes it: 8e15
-- plus the deadline in milliseconds. Any other member is an entry that an old instance has written.
local times = include('lib/times')

local markers = {}

local FIRST_SCORE, END_OF_SCORES = 8e15, 9e15

-- Returns nil if the set has no such member.
function markers.scoreOf(set, member) return tonumber(redis.call('ZSCORE', set, member)) end

function markers.isMarkerScore(score) return score and score >= FIRST_SCORE and score < END_OF_SCORES end

function markers.exists(set, member) return markers.isMarkerScore(markers.scoreOf(set, member)) end

function markers.deadlineOf(score) return (score - FIRST_SCORE) * 1000 end

function markers.count(set)
  return redis.call('ZCOUNT', set, times.digits(FIRST_SCORE), '(' .. times.digits(END_OF_SCORES))
end

-- Returns how many entries sort before the markers.
function markers.firstRank(set) return redis.call('ZCOUNT', set, '-inf', '(' .. times.digits(FIRST_SCORE)) end

local function scoreFor(deadline) return times.digits(FIRST_SCORE + math.ceil(deadline / 1000)) end

-- Makes the member a marker with this deadline, whatever it was before.
function markers.put(set, member, deadline) redis.call('ZADD', set, scoreFor(deadline), member) end

-- Adds a marker for each spelling that is not in the set, and lists the markers in the ledger's record. Each spelling
-- gets one because nothing shows which the old instances would use for a session that they have not started.
function markers.addAll(set, record, spellings, deadline)
  for member in pairs(spellings) do
    redis.call('ZADD', set, 'NX', scoreFor(deadline), member)
    record.members[member] = markers.exists(set, member) or nil
  end
end

-- Removes the record's markers. A member that an old instance has given a new score stays.
function markers.removeAll(set, record)
  for member in pairs(record.members) do
    if markers.exists(set, member) then redis.call('ZREM', set, member) end
  end
  record.members = {}
end

return markers
