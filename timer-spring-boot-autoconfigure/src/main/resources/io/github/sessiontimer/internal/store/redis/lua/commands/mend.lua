-- Takes one step of a pass that brings a timer's index into line with its records. lib/index-status says when.
--
-- A pass first goes through the index, and repairs the members that are stale. It then goes through the records, and
-- adds the members that are missing. `<timer>:mending` in `meta` has its progress, which all instances share:
-- `<pass> <time of the last step> <'index' or 'records'> <cursor>`.
--
-- KEYS: the shard's meta, then the timer's keys (see lib/shards).
-- ARGV: the request, with `token`, a random word, and `pause`, the least time since the last step.
-- Reply: the time, 1 if the index is sound, and 1 if the user may not run HSCAN, so that the records were left out.
local indexStatus = include('lib/index-status')
local indexes = include('lib/indexes')
local records = include('lib/records')
local shards = include('lib/shards')
local timers = include('lib/timers')

local STEP = 100

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end

local now, mendedField, progressField = shard.now, timer.name .. ':mended', timer.name .. ':mending'
local noticed, mended, progress = unpack(redis.call('HMGET', shard.meta, indexStatus.FIELD, mendedField, progressField))
if indexStatus.isSound(noticed, mended, now) then return { now, 1, 0 } end

local damage = timers.check(shard, timer) or indexes.findDamage(timer)
if damage then return redis.error_reply(damage) end
local pass, steppedAt, phase, cursor = string.match(progress or '', '^(%S+) (%d+) (%a+) (.*)$')
if pass and math.abs(now - tonumber(steppedAt)) < request.pause then return { now, 0, 0 } end

shards.beginWithRemoval(shard)
if not noticed then
  noticed = shards.digits(now) .. '-' .. request.token
  redis.call('HSET', shard.meta, indexStatus.FIELD, noticed)
end
local wanted = indexStatus.passFor(noticed, now)
if not pass then
  pass, phase, cursor = wanted, 'index', ''
  redis.call('ZADD', timer.keys.index, 'NX', 0, '') -- The placeholder, in case the key was deleted.
end

-- Each of the two returns the next phase and cursor, or nothing at the end of the pass.
local function stepThroughIndex()
  local members = redis.call('ZRANGE', timer.keys.index, '(' .. cursor, '+', 'BYLEX', 'LIMIT', 0, STEP)
  indexes.repair(shard, timer, members)
  if #members == STEP then return 'index', members[STEP] end
  return 'records', '0'
end

local function mayNeedMembers(record)
  return string.find(record, 'group', 1, true)
    or string.find(record, 'paused', 1, true)
    or string.find(record, 'parked', 1, true)
end

local denied = 0
local function stepThroughRecords()
  local scan = redis.pcall('HSCAN', timer.keys.records, cursor, 'COUNT', STEP)
  if scan.err then
    denied = 1
    redis.call('HSET', shard.meta, 'unscanned', 1) -- See commands/prepare.
    return nil
  end
  local fieldsAndValues, change = scan[2], indexes.newChange()
  for i = 1, #fieldsAndValues, 2 do
    local id, record = fieldsAndValues[i], fieldsAndValues[i + 1]
    local entry = string.byte(id) ~= 255 and mayNeedMembers(record) and records.decode(record)
    if entry then indexes.plan(change, {}, indexes.membersOf(id, entry)) end
  end
  indexes.write(shard, timer, change)
  if scan[1] ~= '0' then return 'records', scan[1] end
end

if phase == 'index' then
  phase, cursor = stepThroughIndex()
else
  phase, cursor = stepThroughRecords()
end

if phase then
  redis.call('HSET', shard.meta, progressField, table.concat({ pass, shards.digits(now), phase, cursor }, ' '))
  return { now, 0, 0 }
end
redis.call('HSET', shard.meta, mendedField, pass)
redis.call('HDEL', shard.meta, progressField)
return { now, pass == wanted and 1 or 0, denied }
