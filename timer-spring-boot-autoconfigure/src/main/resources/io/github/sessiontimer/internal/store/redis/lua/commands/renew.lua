-- Extends leases of one timer. Only a lease's flags and its score change, so the entry stays as its claim left it.
--
-- Request, beside what lib/shards describes: `ids` and their `tokens`; `lease`, the span from now; and `renewal`, one
--   of the names in Lease.Renewal. The timer may have `ordered`.
-- Reply: the time, and the places, from 0, of the leases that are no longer held.
local format = include('lib/format')
local saves = include('lib/saves')
local shards = include('lib/shards')

local request = cmsgpack.unpack(ARGV[1])
local shard, timer = shards.open(request), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
local damage = shards.findDamage(timer)
if damage then return redis.error_reply(damage) end
shards.beginWithRemoval(shard)

local function flagsAfter(flags)
  if request.renewal == 'BEGIN' then return bit.bor(flags, format.BEGUN) end
  return request.renewal == 'CONFIRM' and bit.band(flags, bit.bnot(format.PROVISIONAL)) or flags
end

local ends, lost = shard.now + request.lease, {}
local turn = timer.ordered and redis.call('HGET', shard.meta, timer.name .. ':turn')
saves.begin(timer)
for n, record in ipairs(redis.call('HMGET', timer.keys.records, unpack(request.ids))) do
  local id, token = request.ids[n], request.tokens[n]
  local isHeld = format.isLeasedUnder(record, token)
  if isHeld then
    local kind, flags = string.byte(record, 1, 2)
    if flagsAfter(flags) ~= flags then
      saves.record(timer, id, string.char(kind, flagsAfter(flags)) .. string.sub(record, 3))
    end
    saves.score(timer, id, format.FIRING + ends)
  else
    lost[#lost + 1] = n - 1
  end
  -- A handler keeps its turn after a stop. A claim that was never confirmed has none.
  if token == turn then
    redis.call('HSET', shard.meta, timer.name .. ':turn-ends', (isHeld or request.renewal ~= 'CONFIRM') and ends or 0)
  end
end
saves.flush(shard, timer)
-- A renewal that Redis forgets is no loss.
shard.hasChanged = false
shards.finishWrite(shard)
return { shard.now, lost }
