-- Applies a batch of calls in order. A call is one or more commands for one session, which are applied all or none.
--
-- KEYS: the shard's meta, then the keys of each timer (see lib/shards).
-- ARGV: the request; each call's session id; then the sequence numbers, payloads, traces, rules and groups, in the
--   order of their commands.
-- Request: `epoch` and `notAfter`, which fence the batch; `grows`, if any command does; `shapes`, the distinct lists of
--   commands; and `calls`, which has the place of its shape for each call. WriteCodec.java makes the commands.
-- Reply: the time, and a list with a result for each command: what its transition returned, or { 'ERROR', text }. The
--   list ends after an earlier call if the script has done as much as it may. The caller sends the rest again.
--   A call that needs business hours has { 'ASK', question... } for each command, and no effect (see lib/open-time).
--   After that, for each timer whose corrupt records it has made dead letters: { name, { session id, '', error }... }.
local plainCalls = include('lib/plain-calls')
local shards = include('lib/shards')

local request = cjson.decode(ARGV[1])
local shard = shards.open(request, KEYS)
-- The caller may have given up on this batch, and gone on to a later call that must not be overtaken.
if not shard or shard.epoch ~= request.epoch or shard.now > request.notAfter then
  return redis.error_reply('UNPREPARED')
end

-- This has to be asked before a stop's removal lets every later write through.
local refusal = request.grows and shards.tryGrowingWrite(shard)
if refusal and not string.find(refusal, 'OOM', 1, true) then return redis.error_reply(refusal) end

local count = #request.calls
local batch = {
  shapes = request.shapes,
  calls = request.calls,
  ids = { unpack(ARGV, 2, count + 1) },
  values = ARGV,
  firstValue = count + 2,
  full = refusal,
}

local results = plainCalls.applyLeading(shard, batch)
if #results < count then
  if batch.full or not request.grows then shards.beginWithRemoval(shard) end
  -- Included only here, since setting up the modules behind it takes longer than a plain call.
  include('lib/calls').applyRest(shard, batch, results)
end

shards.finishWrite(shard)
local reply = { shard.now, results }
for _, timer in ipairs(request.timers) do
  if timer.buried then reply[#reply + 1] = { timer.name, unpack(timer.buried) } end
end
return reply
