-- Reads the runs that the first release writes. A run is a claim of plain timers that has no leases: the timers stay at
-- the head of `due`, and a field of `meta` says how many of them each token holds. See docs/storage.md.
local plainLeases = include('lib/plain-leases')
local shards = include('lib/shards')

local runs = {}

-- Gives every timer in a run the lease and the record that it stands for. Its holder can still acknowledge it.
function runs.turnIntoLeases(shard, timer)
  shards.beginWithRemoval(shard)
  for token, size, latestDeadline, leaseEnds in string.gmatch(timer.runs, '(%w+) (%d+) (%d+) (%d+)') do
    -- Nothing after the latest deadline belongs to the run, even if `due` has been evicted or edited by hand.
    local ids = redis.call('ZRANGE', timer.keys.due, '-inf', latestDeadline, 'BYSCORE', 'LIMIT', 0, size)
    if #ids > 0 then plainLeases.grant(timer, ids, token, leaseEnds) end
  end
  redis.call('HDEL', shard.meta, timer.name .. ':runs')
end

return runs
