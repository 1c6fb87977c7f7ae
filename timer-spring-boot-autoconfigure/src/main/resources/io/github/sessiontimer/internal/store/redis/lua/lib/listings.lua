-- Says which of a timer's sorted sets lists an entry, and finds what comes first in them. Each set also holds a
-- placeholder, the empty member.
local listings = {}

-- The queue is sorted by the text of its members: `<stage> <deadline> <ticket> <session id>`.
local function queuePrefix(stage, time) return string.format('%s %016.0f', stage, time) end

-- Returns the key of the one sorted set that lists an entry, its member and its score. Nothing lists a paused entry.
-- A firing entry has no score, as the end of its lease is kept in the sorted set alone.
function listings.of(keys, id, entry)
  local state = entry.state
  if state == 'ended' then return entry.at and keys.ended, id, entry.at end
  if state == 'firing' then return keys.leases, id end
  if state == 'dead' then return keys.dead, id, entry.at end
  if entry.paused then return nil end
  if entry.parked or (entry.ticket and state == 'pending') then
    return keys.queue,
      queuePrefix(entry.stage or '', entry.due) .. string.format(' %016.0f ', entry.ticket or 0) .. id,
      0
  end
  if state == 'retrying' then return keys.leases, id, entry.at end
  return keys.due, id, entry.due
end

-- Returns the session id, deadline, ticket and stage in a member of the queue, or nothing if it is malformed.
function listings.parseQueued(member)
  local stage, due, ticket, id = string.match(member, '^(%S*) (%d+) (%d+) (.*)$')
  return id, tonumber(due), tonumber(ticket), stage
end

-- Returns the bounds, for BYLEX, of the queue's members that are in this stage and due by this time.
function listings.dueInQueue(stage, time) return '[' .. stage .. ' ', '(' .. queuePrefix(stage, time + 1) end

-- Returns the first member of the queue from this bound on, or nil.
function listings.firstQueued(keys, from, to)
  return redis.call('ZRANGE', keys.queue, from, to or '+', 'BYLEX', 'LIMIT', 0, 1)[1]
end

-- Returns the first member of a set that is sorted by time, as { key, member, time }, or nil if there is none.
function listings.first(key)
  local first = redis.call('ZRANGE', key, 0, 0, 'WITHSCORES')
  return first[1] and first[1] ~= '' and { key = key, member = first[1], time = tonumber(first[2]) } or nil
end

-- Returns the same for the first entry that waits: in `due`, or in the queue for a stage that is a key of `stages`.
function listings.firstWaiting(keys, stages)
  local first = listings.first(keys.due)
  if not listings.firstQueued(keys, '(') then return first end
  for stage in pairs(stages) do
    local member = listings.firstQueued(keys, '[' .. stage .. ' ', '(' .. stage .. '!')
    if member then
      local _, due, ticket = listings.parseQueued(member)
      due, ticket = due or 0, ticket or 0
      if not first or due < first.time or (due == first.time and ticket < (first.ticket or 0)) then
        first = { key = keys.queue, member = member, time = due, ticket = ticket }
      end
    end
  end
  return first
end

-- Returns the earliest time at which an entry of these stages is due, a lease ends or a retry is due; or nil.
function listings.nextClaimAt(keys, stages)
  local waiting, leased = listings.firstWaiting(keys, stages), listings.first(keys.leases)
  if waiting and leased then return math.min(waiting.time, leased.time) end
  return (waiting and waiting.time) or (leased and leased.time)
end

return listings
