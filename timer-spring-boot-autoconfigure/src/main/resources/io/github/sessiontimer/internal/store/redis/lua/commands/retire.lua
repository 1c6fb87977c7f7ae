-- Takes those of up to 100 timers out of use that have no live entry, and forgets those that have nothing at all. The
-- caller does not declare them. See lib/declarations.
--
-- Request, beside what lib/shards describes: `application`, and an `epoch` to change to.
-- Reply: the time, and the application's timers.
local declarations = include('lib/declarations')
local format = include('lib/format')
local shards = include('lib/shards')

local request = cmsgpack.unpack(ARGV[1])
local shard = shards.open(request)
if not shard then return redis.error_reply('UNPREPARED') end

local function has(key, from) return redis.call('ZCOUNT', key, from, '(+inf') > 0 end

local changes = {}
for _, timer in ipairs(request.timers) do
  local keys = timer.keys
  local isLive = shards.findDamage(timer)
    or has(keys.schedule, format.FIRING)
    or redis.call('ZLEXCOUNT', keys.index, '[\255', '+') > 0
  if not isLive then
    changes[timer.name] = not (has(keys.schedule, '-inf') or has(keys.historyEnds, '-inf')) and 'gone'
  end
end
if next(changes) then shards.beginWithRemoval(shard) end
return { shard.now, select(2, declarations.update(shard.meta, request, shard.epoch, changes)) }
