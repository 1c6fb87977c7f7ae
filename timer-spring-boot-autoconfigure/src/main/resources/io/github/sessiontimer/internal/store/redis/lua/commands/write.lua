-- Applies a batch of calls. A call changes one session's timers, all or none, and no session is in a batch twice.
--
-- Request, beside what lib/shards describes:
--   epoch, notAfter  fence the batch
--   counts           whether a call stores something new, or needs a ticket
--   lane, instance   name the sender, for reservations and for history
--   timers           each with `ids`, the sessions of its calls in their order; their `steps` (lib/fast-calls);
--                    `remember`; `listsStages`; and `keepHistory` if it keeps any
--   calls            for each call: whether it is for the fast path, whether it stores something new, a map or false,
--                    the number of its timers, and the place of each. The map may have `writes` (lib/writes), `mark`
--                    (lib/marks) and `contends` (lib/reservations). A call with nothing to do only reads.
-- Reply: the time, the shard's count of writes, and for each call one of these:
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
local full = request.counts and shards.countWrite(shard)
if full and not string.find(full, 'OOM', 1, true) then return redis.error_reply(full) end
if not shard.isCounted then shards.beginWithRemoval(shard) end
if full then shards.countWrite(shard) end

for _, timer in ipairs(timers) do
  if not entries.read(timer) then
    return { shard.now, 0, timer.name, shards.findDamage(timer) or 'It cannot be read.' }
  end
  saves.begin(timer)
  timer.place = 0
end

-- The timers of the call at hand. Each has as its `place` that of the call's session among its `ids`.
local call = {}

local function compareAndSet(id, writes)
  for n, write in ipairs(writes) do
    local timer = call[n]
    if not include('lib/writes').fits(write, timer.records[timer.place], timer.scores[timer.place]) then return nil end
  end
  for n, write in ipairs(writes) do
    include('lib/writes').save(call[n], id, write)
  end
  return ''
end

local function read()
  local reply = { 'READ' }
  for n, timer in ipairs(call) do
    reply[2 * n], reply[2 * n + 1] = timer.records[timer.place] or '', timer.scores[timer.place] or ''
  end
  return reply
end

local function apply(isFast, grows, more)
  local id, mark = call[1].ids[call[1].place], more and more.mark
  local refusal = mark and include('lib/marks').check(shard, mark)
  if refusal then return refusal end
  if full and grows then return { 'FULL', full } end
  local isExcluded = shard.reserved and include('lib/reservations').excludes(shard, id)
  local result
  if not isExcluded then
    result = isFast and include('lib/fast-calls').apply(shard, call, 1)
      or more and more.writes and compareAndSet(id, more.writes)
    if more and more.contends then include('lib/reservations').update(shard, id, result) end
  end
  if mark then include('lib/marks')[result and 'save' or 'putOff'](mark) end
  return result or isExcluded and { 'LATER' } or read()
end

local results, calls, at = {}, request.calls, 1
while at <= #calls do
  local isFast, grows, more, timerCount = unpack(calls, at, at + 3)
  for n = 1, timerCount do
    local timer = timers[calls[at + 3 + n]]
    call[n], timer.place = timer, timer.place + 1
  end
  call[timerCount + 1] = nil
  results[#results + 1], at = apply(isFast, grows, more), at + 4 + timerCount
end

for _, timer in ipairs(timers) do
  local damage = saves.findDamage(timer)
  if damage then return { shard.now, 0, timer.name, damage } end
end
if request.ledgers then include('lib/marks').flush(shard) end
for _, timer in ipairs(timers) do
  saves.flush(shard, timer)
end
shards.finishWrite(shard)
return { shards.timeAndWrites(shard), shard.writes, results }
