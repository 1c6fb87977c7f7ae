-- Reads and empties the keys of the layout that is being left. MoveCalls.java describes each action.
--
-- KEYS: the shard's meta, then a key for each table.
-- ARGV: the request, a MessagePack map with `layout`, `action` and its arguments, and `tables`. A table says
--   whether its key is `sorted` or a hash, and has the `names` that the action is about.
local request, META, actions = cmsgpack.unpack(ARGV[1]), KEYS[1], {}
if redis.call('HGET', META, 'layout') ~= request.layout then return redis.error_reply('UNPREPARED') end

-- A payload can be as large as a whole reply should be, so few names are read at once.
local SLICE, MAX_BYTES = 5, 256 * 1024

function actions.checkTypes()
  for n, each in ipairs(request.tables) do
    local found, wanted = redis.call('TYPE', KEYS[n + 1]).ok, each.sorted and 'zset' or 'hash'
    if found ~= wanted and found ~= 'none' then return { KEYS[n + 1], found, wanted } end
  end
  return { '' }
end

function actions.listSorted()
  local last = request.rank + request.count - 1
  return { redis.call('ZRANGE', KEYS[2], request.rank, last) }
end

function actions.listHash()
  local page, fields = redis.call('HSCAN', KEYS[2], request.cursor, 'COUNT', request.count), {}
  for n = 1, #page[2] / 2 do
    fields[n] = page[2][2 * n - 1]
  end
  return { page[1], fields }
end

-- Returns for each table the values of as many of its first names as fit into one reply.
function actions.read()
  local columns, count, bytes = {}, #request.tables[1].names, 0
  for first = 1, count, SLICE do
    for n, each in ipairs(request.tables) do
      local last, column = math.min(first + SLICE - 1, count), columns[n] or {}
      local values = redis.call(each.sorted and 'ZMSCORE' or 'HMGET', KEYS[n + 1], unpack(each.names, first, last))
      for place, value in ipairs(values) do
        column[first + place - 1] = value
        if value then bytes = bytes + #value end
      end
      columns[n] = column
    end
    if bytes > MAX_BYTES then break end
  end
  return columns
end

function actions.remove()
  for n, each in ipairs(request.tables) do
    for first = 1, #each.names, 1000 do
      local last = math.min(first + 999, #each.names)
      redis.call(each.sorted and 'ZREM' or 'HDEL', KEYS[n + 1], unpack(each.names, first, last))
    end
  end
  return { 0 }
end

-- A run of format 1 is `<token> <size> <latest deadline> <end of the lease>`, and holds the first members of `due`.
-- The tables are `due`, `leases` and `records`.
function actions.leaseRun()
  local runs = redis.call('HGET', META, request.field) or ''
  local token, size, latest, ends, others = string.match(runs, '^(%w+) (%d+) (%d+) (%d+),?(.*)$')
  redis.call('HDEL', META, request.field)
  if not token then return { 0 } end
  local count = math.min(tonumber(size), request.count)
  local found = redis.call('ZRANGE', KEYS[2], '-inf', latest, 'BYSCORE', 'LIMIT', 0, count, 'WITHSCORES')
  for n = 1, #found, 2 do
    redis.call('ZADD', KEYS[3], ends, found[n])
    redis.call('HSET', KEYS[4], found[n], string.format('!%s %.0f', token, math.max(0, tonumber(found[n + 1]))))
    redis.call('ZREM', KEYS[2], found[n])
  end
  local rest = size - count > 0 and string.format('%s %d %s %s,', token, size - count, latest, ends) or ''
  redis.call('HSET', META, request.field, rest .. others)
  return { 1 }
end

return actions[request.action]()
