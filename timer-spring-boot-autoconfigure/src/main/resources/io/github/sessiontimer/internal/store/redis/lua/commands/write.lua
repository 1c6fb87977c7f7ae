-- Applies a batch of calls. A call changes one session's timers, all or none, and no session is in a batch twice.
--
-- Request, beside what lib/shards describes:
--   epoch, notAfter  fence the batch
--   counts           whether a call stores something new, or needs a ticket
--   lane, instance   name the sender, for reservations and for history
--   timers           each with `ids`, the sessions to read, `remember`, and `keepHistory` if it keeps any
--   calls            each with `id`; `timers` and `places`, the place of each of its timers and of the session in that
--                    one's `ids`; `grows`; `mark` (lib/marks); `contends` (lib/reservations); and then `steps`
--                    (lib/fast-calls), or `writes` (lib/writes), or neither if it only reads
-- Reply: the time, the shard's count of writes or 0, and for each call one of these:
--   text                          it has been applied. The fast path gives a letter for each step.
--   { 'READ', record, score... }  it has changed nothing, and these are its entries
--   { 'LATER' }                   it has to be sent again
--   { 'FULL', error }, { 'DAMAGED', error }, { 'MARK', reason }
-- If a timer's keys are damaged, nothing is applied, and the reply is the time, 0, that timer's name and the error.
local entries = include('lib/entries')
local saves = include('lib/saves')
local shards = include('lib/shards')

local request = cmsgpack.unpack(ARGV[1])
local shard, timers = shards.open(request), request.timers
-- The caller may have given up on this batch, and gone on to a later call that must not be overtaken.
if not shard or shard.epoch ~= request.epoch or shard.now > request.notAfter then
  return redis.error_reply('UNPREPARED')
end

-- Whether Redis is full has to be found out before a removal lets every later write through.
local count, full = request.counts and redis.pcall('HINCRBY', shard.meta, 'writes', 1), nil
if type(count) == 'table' then
  if not string.find(count.err, 'OOM', 1, true) then return redis.error_reply(count.err) end
  full = count.err
end
if full or not count then shards.beginWithRemoval(shard) end
if full then count = redis.call('HINCRBY', shard.meta, 'writes', 1) end

for _, timer in ipairs(timers) do
  if not entries.read(timer) then
    return { shard.now, 0, timer.name, shards.findDamage(timer) or 'It cannot be read.' }
  end
  saves.begin(timer)
end

local function compareAndSet(call)
  local writes = include('lib/writes')
  for n, write in ipairs(call.writes) do
    local timer, place = timers[call.timers[n]], call.places[n]
    if not writes.fits(write, timer.records[place], timer.scores[place]) then return nil end
  end
  for n, write in ipairs(call.writes) do
    writes.save(timers[call.timers[n]], call.id, write)
  end
  return ''
end

local function read(call)
  local reply = { 'READ' }
  for n, place in ipairs(call.places) do
    local timer = timers[call.timers[n]]
    reply[2 * n], reply[2 * n + 1] = timer.records[place] or '', timer.scores[place] or ''
  end
  return reply
end

local function apply(call)
  local refusal = call.mark and include('lib/marks').check(shard, call.mark)
  if refusal then return refusal end
  if full and call.grows then return { 'FULL', full } end
  local isExcluded = shard.reserved and include('lib/reservations').excludes(shard, call)
  local result
  if not isExcluded then
    result = call.steps and include('lib/fast-calls').apply(shard, call) or call.writes and compareAndSet(call)
    if call.contends then include('lib/reservations').update(shard, call, result) end
  end
  if call.mark then include('lib/marks')[result and 'save' or 'putOff'](call.mark) end
  return result or isExcluded and { 'LATER' } or read(call)
end

local results = {}
for n, call in ipairs(request.calls) do
  results[n] = apply(call)
end

for _, timer in ipairs(timers) do
  local damage = timer.saves.extras and shards.findDamage(timer)
  if damage then return { shard.now, 0, timer.name, damage } end
end
if request.ledgers then include('lib/marks').flush(shard) end
for _, timer in ipairs(timers) do
  saves.flush(shard, timer)
end
shards.finishWrite(shard)
return { shard.now, count or 0, results }
