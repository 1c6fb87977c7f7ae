-- Lists one timer's dead letters, oldest first. It stops early rather than hold Redis for long.
--
-- KEYS: the shard's meta, then the timer's keys (see lib/shards).
-- ARGV: the request, with `offset` and `limit`; or the request and one session id, to read only its dead letter.
-- Reply: the time; 1 if it stopped early; and the letters, each a list of session id, stage, deadline, time of death,
--   attempts, error, and the payload or -1.
local budgets = include('lib/budgets')
local quarantine = include('lib/quarantine')
local records = include('lib/records')
local shards = include('lib/shards')
local timers = include('lib/timers')

local request = cjson.decode(ARGV[1])
local shard, timer = shards.open(request, KEYS), request.timers[1]
if not shard then return redis.error_reply('UNPREPARED') end
if timers.check(shard, timer) then return redis.error_reply(timer.damage) end

local ids
if ARGV[2] then
  ids = redis.call('ZSCORE', timer.keys.dead, ARGV[2]) and { ARGV[2] } or {}
else
  ids = redis.call('ZRANGE', timer.keys.dead, request.offset, request.offset + request.limit - 1)
end

local now, letters, budget = shard.now, {}, budgets.new()
for _, id in ipairs(ids) do
  if id == '' then break end
  if budgets.isSpent(budget) then return { now, 1, letters } end
  local record = redis.call('HGET', timer.keys.records, id) or ''
  local entry = records.decode(record) or { error = quarantine.describeCorrupt(record) }
  local payload = redis.call('HGET', timer.keys.payloads, id)
  budgets.spend(budget, budgets.RECORD, #(payload or ''))
  letters[#letters + 1] =
    { id, entry.stage or '', entry.due or now, entry.at or now, entry.attempt or 0, entry.error or '', payload or -1 }
end
return { now, 0, letters }
