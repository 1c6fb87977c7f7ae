-- One short step of spreading a namespace's only shard over several. docs/storage.md describes the keys.
--
-- It finds the shard's keys, checks that it can tell whose each member is, and only then moves any. Its progress is
-- kept in Redis, so it can be interrupted and taken up again.
--
-- ARGV: the namespace, the new number of shards.
-- Reply: 'working', until it is 'done'.
local namespace, shards = ARGV[1], tonumber(ARGV[2])
local SLOTS, MAX_SHARDS, PAGE_SIZE = 16384, 1024, 100

-- The session id of members that stay in shard 0, as it has the checksum 0.
local STAYS = ''
local STAYING_MARKS = { expired = true, outbox = true, relay = true }

-- No session id begins with the byte 0xFF. Such a member is a history, the mark of a change from outside, one of the
-- outbox's, or unknown.
local function idOrMark(member)
  if string.byte(member) ~= 255 then return member end
  return string.match(member, '^\255history (.*)$')
    or string.match(member, '^\255adopted (.*)$')
    or (STAYING_MARKS[string.match(member, '^\255(%a+) ')] and STAYS)
end

-- The mark of a row that may still exist does not name its session, so every shard gets a copy, which expires with the
-- row. lib/outbox-marks.lua gives it this score.
local function isMarkOfKeptRow(member, score) return string.find(member, '^\255outbox ') and tonumber(score) >= 8e15 end

-- For each kind of a timer's keys, how to get from a member or field to its session id. A new kind needs a line here.
local SESSION_OF = {
  due = idOrMark,
  leases = idOrMark,
  dead = idOrMark,
  ended = idOrMark,
  records = idOrMark,
  queue = function(member) return string.match(member, '^%S* %d+ %d+ (.*)$') end,
  payloads = function(field) return string.match(field, '^\255?(.*)$') end,
  index = function(member) return string.match(member, '^[^\255]*\255%a%d+ (.*)$') end,
}

-- What becomes of each field of `meta`. A run names timers by their ranks, so those are delivered again instead.
local META_FIELDS = {
  layout = 'copy',
  epoch = 'copy',
  tickets = 'copy',
  suspended = 'copy',
  [''] = 'copy',
  mended = 'copy',
  unscanned = 'copy',
  mending = 'drop',
  confirmed = 'drop',
  paced = 'drop',
  runs = 'drop',
  turn = 'drop',
  ['turn-ends'] = 'drop',
}

local escaped = string.gsub(namespace, '[%%:{}]', function(char) return string.format('%%%02X', string.byte(char)) end)
local function prefixOf(tag) return 'session-timer:' .. escaped .. ':{' .. tag .. '}:' end

local FIRST = prefixOf('0-552')
local META = FIRST .. 'meta'

-- The split's own keys: a hash of `phase`, `index` and `cursor`; the keys that it has found; the new shards' tags.
local OWN = prefixOf('split')
local PROGRESS, FOUND, TAGS = OWN .. 'progress', OWN .. 'keys', OWN .. 'tags'

local function crc16(text)
  local crc = 0
  for i = 1, #text do
    crc = bit.bxor(crc, bit.lshift(string.byte(text, i), 8))
    for _ = 1, 8 do
      crc = bit.band(bit.bxor(bit.lshift(crc, 1), crc >= 0x8000 and 0x1021 or 0), 0xFFFF)
    end
  end
  return crc
end

local CRC32_OF_BYTE = {}
for byte = 0, 255 do
  local crc = byte
  for _ = 1, 8 do
    crc = bit.bxor(bit.rshift(crc, 1), bit.band(crc, 1) == 1 and 0xEDB88320 or 0)
  end
  CRC32_OF_BYTE[byte] = crc
end

local function crc32(text)
  local crc = -1
  for i = 1, #text do
    crc = bit.bxor(bit.rshift(crc, 8), CRC32_OF_BYTE[bit.band(bit.bxor(crc, string.byte(text, i)), 255)])
  end
  return bit.bnot(crc) % 2 ^ 32
end

local function goOn(phase, index, cursor)
  redis.call('HSET', PROGRESS, 'phase', phase, 'index', index or 0, 'cursor', cursor or '0')
  return 'working'
end

local function goOnScanning(phase, index, cursor) return goOn(phase, cursor == '0' and index + 1 or index, cursor) end

-- Gives the namespace back to its instances. Nothing has been moved yet.
local function refuse(what)
  redis.call('HSET', META, 'layout', '1/1')
  redis.call('DEL', PROGRESS, FOUND, TAGS)
  local advice = 'Nothing was changed. Use the script of the version that the instances run.'
  return redis.error_reply('ERR This script does not know how to split ' .. what .. '. ' .. advice)
end

local function fateOf(metaField) return META_FIELDS[string.match(metaField, '[^:]*$')] end

-- Returns nil if it is unknown. The placeholder of any key stays, and instances add their own to the other shards.
local function sessionOf(key, member)
  if member == '' then return STAYS end
  local find = SESSION_OF[string.match(key, '^[^:]+:([^:]+)$', #FIRST + 1)]
  return find and find(member)
end

local SCAN_OF = { hash = 'HSCAN', zset = 'ZSCAN' }

-- Each phase takes the `index` and `cursor` that its last step saved.
local phases = {}

function phases.find(_, cursor)
  local page = redis.call('SCAN', cursor, 'COUNT', 10 * PAGE_SIZE)
  for _, key in ipairs(page[2]) do
    if string.sub(key, 1, #FIRST) == FIRST and key ~= META then redis.call('RPUSH', FOUND, key) end
  end
  return goOn(page[1] == '0' and 'checkMeta' or 'find', 0, page[1])
end

function phases.checkMeta()
  for _, field in ipairs(redis.call('HKEYS', META)) do
    if not fateOf(field) then return refuse('the field ' .. field .. ' of ' .. META) end
  end
  return goOn('checkKeys')
end

function phases.checkKeys(index, cursor)
  local key = redis.call('LINDEX', FOUND, index)
  if not key then return goOn('findTags') end
  local scan = SCAN_OF[redis.call('TYPE', key).ok]
  if not scan then return refuse('the key ' .. key) end
  local page = redis.call(scan, key, cursor, 'COUNT', PAGE_SIZE)
  for i = 1, #page[2], 2 do
    if not sessionOf(key, page[2][i]) then return refuse('the key ' .. key) end
  end
  return goOnScanning('checkKeys', index, page[1])
end

function phases.findTags(shard, firstSalt)
  if shard == shards then return goOn('move') end
  local firstSlot = math.floor(shard * SLOTS / shards)
  for salt = tonumber(firstSalt), firstSalt + 3 * PAGE_SIZE - 1 do
    local tag = shard .. '-' .. salt
    local offset = crc16(tag) % SLOTS - firstSlot
    if offset >= 0 and offset < SLOTS / MAX_SHARDS then
      redis.call('RPUSH', TAGS, tag)
      return goOn('findTags', shard + 1)
    end
  end
  return goOn('findTags', shard, firstSalt + 3 * PAGE_SIZE)
end

function phases.move(index, cursor)
  local key = redis.call('LINDEX', FOUND, index)
  if not key then return goOn('finish') end
  local isHash, tags = redis.call('TYPE', key).ok == 'hash', redis.call('LRANGE', TAGS, 0, -1)
  local page = redis.call(isHash and 'HSCAN' or 'ZSCAN', key, cursor, 'COUNT', PAGE_SIZE)
  for i = 1, #page[2], 2 do
    local member, value = page[2][i], page[2][i + 1]
    local target = prefixOf(tags[crc32(sessionOf(key, member)) % shards + 1]) .. string.sub(key, #FIRST + 1)
    if target ~= key and isHash then
      redis.call('HSET', target, member, value)
      redis.call('HDEL', key, member)
    elseif target ~= key then
      redis.call('ZADD', target, value, member)
      redis.call('ZREM', key, member)
    elseif not isHash and isMarkOfKeptRow(member, value) then
      for _, tag in ipairs(tags) do
        redis.call('ZADD', prefixOf(tag) .. string.sub(key, #FIRST + 1), value, member)
      end
    end
  end
  return goOnScanning('move', index, page[1])
end

function phases.finish()
  local fields, copied = redis.call('HGETALL', META), {}
  for i = 1, #fields, 2 do
    if fateOf(fields[i]) == 'copy' then
      table.insert(copied, fields[i])
      table.insert(copied, fields[i] == 'layout' and '1/' .. shards or fields[i + 1])
    else
      redis.call('HDEL', META, fields[i])
    end
  end
  for _, tag in ipairs(redis.call('LRANGE', TAGS, 0, -1)) do
    redis.call('HSET', prefixOf(tag) .. 'meta', unpack(copied))
  end
  redis.call('DEL', PROGRESS, FOUND, TAGS)
  return 'done'
end

if not shards or shards % 1 ~= 0 or shards < 2 or shards > MAX_SHARDS then
  return redis.error_reply('ERR The number of shards must be from 2 to 1024, not ' .. ARGV[2] .. '.')
end

local layout, splitting = redis.call('HGET', META, 'layout'), '1/splitting-' .. shards
if not layout then
  return redis.error_reply('ERR There is no key ' .. META .. '. Check the namespace, the server and the database.')
elseif layout == '1/' .. shards then
  return 'done'
elseif layout == '1/1' then
  -- From here on, Redis refuses the scripts of any instance that still runs.
  redis.call('HSET', META, 'layout', splitting)
  return goOn('find')
elseif layout ~= splitting then
  return redis.error_reply('ERR Only the layout 1/1, one shard, can be split. This namespace has ' .. layout .. '.')
end

local phase, index, cursor = unpack(redis.call('HMGET', PROGRESS, 'phase', 'index', 'cursor'))
return phases[phase](tonumber(index), cursor)
