-- Plain timers that are claimed in bulk: under a lease each, or in a run.
--
-- A run is a claim that has not been written out. Its timers stay where they are, at the head of `due`, and one entry
-- in `meta` says how many of them its token holds. Acknowledging them just removes them. Before anything else happens
-- to one, it gets the lease and the record that the claim stands for, so no transition knows of runs.
--
-- Nothing after a run's latest deadline is taken for a part of it, even if `due` has been evicted or edited by hand.

local function saveRuns(t)
  local entries = {}
  for i, run in ipairs(t.runs) do
    entries[i] = string.format('%s %d %.0f %.0f', run.token, run.size, run.latest, run.ends)
  end
  if #entries > 0 then
    redis.call('HSET', META, t.name .. ':runs', table.concat(entries, ','))
  else
    redis.call('HDEL', META, t.name .. ':runs')
  end
  rankRuns(t)
end

local function runOf(t, token)
  for _, run in ipairs(runsOf(t)) do
    if run.token == token then return run end
  end
end

local function shrink(t, run, by)
  run.size = run.size - by
  for i, other in ipairs(t.runs) do
    if other == run and run.size == 0 then table.remove(t.runs, i) end
  end
  saveRuns(t)
end

-- Returns the deadlines of the members of `due` from this rank on. Printing a score costs Redis more than finding its
-- member, so members that share one deadline get a list of one.
local function deadlinesOf(t, ids, rank)
  local scores = { redis.call('ZSCORE', t.due, ids[1]) }
  if #ids > 1 and scores[1] ~= redis.call('ZSCORE', t.due, ids[#ids]) then
    local found = redis.call('ZRANGE', t.due, rank, rank + #ids - 1, 'WITHSCORES')
    for i = 2, #ids do scores[i] = found[2 * i] end
  end
  -- A score below zero, such as a -inf set by hand, would not fit the record.
  for i = 1, #scores do
    if tonumber(scores[i]) >= 0 then break end
    scores[i] = '0'
  end
  return scores
end

-- Leases the members of `due` from this rank on, by a few commands for all, under a record that is cheap to make.
local function leaseAll(t, ids, rank, deadlines, token, ends)
  local prefix, score = '!' .. token .. ' ', digits(ends)
  local shared = #deadlines == 1 and prefix .. deadlines[1]
  local records, leases = {}, {}
  for i = 1, #ids do
    records[2 * i - 1], leases[2 * i - 1] = ids[i], score
    records[2 * i], leases[2 * i] = shared or prefix .. deadlines[i], ids[i]
  end
  redis.call('ZADD', t.leases, unpack(leases))
  redis.call('HSET', t.records, unpack(records))
  redis.call('ZREMRANGEBYRANK', t.due, rank, rank + #ids - 1)
end

-- If the session's timer is in a run, gives it a lease of its own and returns true.
local function leaveRun(t, id)
  local rank = inRuns(t) > 0 and redis.call('ZRANK', t.due, id)
  for _, run in ipairs(t.runs) do
    if rank and rank < run.rank + run.size then
      local deadlines = deadlinesOf(t, { id }, rank)
      if tonumber(deadlines[1]) > run.latest then return false end
      leaseAll(t, { id }, rank, deadlines, run.token, run.ends)
      shrink(t, run, 1)
      return true
    end
  end
end

-- Gives all of a run's timers their leases.
local function dissolve(t, run)
  local ids = redis.call('ZRANGE', t.due, '-inf', digits(run.latest), 'BYSCORE', 'LIMIT', run.rank, run.size)
  if #ids > 0 then leaseAll(t, ids, run.rank, deadlinesOf(t, ids, run.rank), run.token, run.ends) end
  shrink(t, run, run.size)
  t.recordsOfBatch = nil -- What batch.lua has read ahead is out of date.
end

local function dissolveIf(t, test)
  local chosen = {}
  for _, run in ipairs(runsOf(t)) do
    if test(run) then table.insert(chosen, run) end
  end
  for _, run in ipairs(chosen) do dissolve(t, run) end
end

-- Returns the time at which the first run's lease ends, or the given one if that is sooner.
local function firstRunEnd(t, time)
  for _, run in ipairs(runsOf(t)) do time = math.min(time or run.ends, run.ends) end
  return time
end
