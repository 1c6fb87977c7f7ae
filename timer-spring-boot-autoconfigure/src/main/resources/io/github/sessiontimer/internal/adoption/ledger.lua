-- Goes before the other scripts of adoption.
-- KEYS: the old sorted set; the ledger, a hash in the same slot.
--
-- A live timer keeps a marker in the old set: its member, with a score so high that no old poller takes it. The ledger
-- lists the markers, so one that is missing was removed by an old instance's stop. Its entry for a session has
--   members   the set of the markers' spellings;
--   version   which changes whenever an earlier reading of the store may no longer hold;
--   change    the version at which a start or stop by the old side was seen, until the store has it;
--   deadline  that start's, in microseconds;
--   open      while a call of the new side is on its way to the store;
--   holds     for each such start, by the version of its look, the time by which it has arrived or never will.

local OLD, LEDGER = KEYS[1], KEYS[2]

local MARKER, MARKER_END = 8e15, 9e15 -- A marker's score is MARKER plus its deadline in milliseconds.

local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]

local function digits(n) return string.format('%.0f', n) end

local function scoreOf(member) return tonumber(redis.call('ZSCORE', OLD, member)) end

local function isMarker(score) return score and score >= MARKER and score < MARKER_END end

-- An entry that cannot be read counts as none, which leaves its timer running.
local function decode(raw)
  local ok, e = pcall(cmsgpack.unpack, raw or '')
  return ok and type(e) == 'table' and type(e.members) == 'table' and e or { version = 0, members = {} }
end

-- The ledger's empty field holds the last version, and is no entry.
local function hasEntries() return redis.call('HLEN', LEDGER) > redis.call('HEXISTS', LEDGER, '') end
