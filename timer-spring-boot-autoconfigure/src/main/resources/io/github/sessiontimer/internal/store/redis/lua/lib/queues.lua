-- Reads the queue of a group: the heads that wait in the index instead of the schedule. The empty group has those of
-- all groups. Also keeps the timer's `groups`, which has each group that has a queue.
local format = include('lib/format')

local queues = {}

-- Returns a member's letter and time. One that is cut short is due, so that a claim removes it.
function queues.parse(group, member)
  if #member <= #group + 10 then return format.QUEUED, 0 end
  return struct.unpack('>xc1I7', member, #group + 1)
end

-- Returns up to `count` members that are due, retries first, and the earliest time among those that it leaves.
-- It goes on from the member `after`, if that is given.
function queues.read(keys, group, now, count, after)
  local from, due = '(' .. (after or group .. '\255' .. format.QUEUED_RETRY), {}
  local members = redis.call('ZRANGE', keys.index, from, '(' .. group .. '\255X', 'BYLEX', 'LIMIT', 0, count + 1)
  for n, member in ipairs(members) do
    local letter, time = queues.parse(group, member)
    if time > now and letter == format.QUEUED_RETRY then
      local pending, pendingAt = queues.read(keys, group, now, count - #due, group .. '\255' .. format.QUEUED)
      for _, each in ipairs(pending) do
        due[#due + 1] = each
      end
      return due, math.min(time, pendingAt)
    end
    if time > now or n > count then return due, time end
    due[n] = member
  end
  return due, math.huge
end

-- Returns the earliest time in a queue, or math.huge.
function queues.earliest(keys, group) return (select(2, queues.read(keys, group, -1, 0))) end

-- Gives up to 500 groups their scores. `scores` has each group behind its own, where math.huge removes it.
function queues.rescore(keys, scores)
  local kept, removed = {}, {}
  for n = 1, #scores, 2 do
    if scores[n] == math.huge then
      removed[#removed + 1] = scores[n + 1]
    else
      kept[#kept + 1], kept[#kept + 2] = scores[n], scores[n + 1]
    end
  end
  if #kept > 0 then redis.call('ZADD', keys.groups, unpack(kept)) end
  if #removed > 0 then redis.call('ZREM', keys.groups, unpack(removed)) end
end

-- Brings up to 500 groups up to date once their queues have changed. `changes` has, by group, the earliest time that
-- has `entered` and that has `left`. Returns the earliest time that has entered and is now the first of its queue.
function queues.update(keys, groups, changes, now)
  local lowered, scores = math.huge, {}
  for n, stored in ipairs(redis.call('ZMSCORE', keys.groups, unpack(groups))) do
    local group, score, time = groups[n], tonumber(stored) or math.huge, nil
    local entered, left, isInRotation = changes.entered[group], changes.left[group], score < 0
    if left and left <= (isInRotation and now or score) then
      time = queues.earliest(keys, group)
    elseif entered and entered < score then
      time = entered
    end
    if time and (time > now or not isInRotation) then
      scores[#scores + 1], scores[#scores + 2] = time, group
      if time == entered and time < lowered then lowered = time end
    end
  end
  queues.rescore(keys, scores)
  return lowered
end

return queues
