-- Suspends or resumes the claims of one group, for all timers of the shard. A resume wakes it in up to 100 of them.
--
-- Request, beside what lib/shards describes: `group`, `suspended`, `maxSuspended`, and `notAfter`, from when the caller
--   no longer waits. Without a group it only reads.
-- Reply: the time, and the groups that are suspended. If too many were before, this one is not among them.
local shards = include('lib/shards')
local suspensions = include('lib/suspensions')

local request = cmsgpack.unpack(ARGV[1])
local shard, group = shards.open(request), request.group
if not shard or (group and shard.now > request.notAfter) then return redis.error_reply('UNPREPARED') end
local suspended = suspensions.read(shard)

local function names()
  local all = {}
  for name in pairs(suspended) do
    all[#all + 1] = name
  end
  return all
end

if group and not (request.suspended and #names() >= request.maxSuspended) then
  shards.beginWithRemoval(shard)
  suspended[group] = request.suspended
  if next(suspended) then
    redis.call('HSET', shard.meta, suspensions.FIELD, cjson.encode(suspended))
  else
    redis.call('HDEL', shard.meta, suspensions.FIELD)
  end
  for _, timer in ipairs(request.suspended and {} or request.timers) do
    redis.pcall('ZADD', timer.keys.groups, 'XX', 'LT', shard.now, group)
    redis.pcall('PUBLISH', request.channel, string.format('%s %d 0', timer.name, request.shard))
  end
  shards.countWrite(shard)
end
return { shards.timeAndWrites(shard), names() }
