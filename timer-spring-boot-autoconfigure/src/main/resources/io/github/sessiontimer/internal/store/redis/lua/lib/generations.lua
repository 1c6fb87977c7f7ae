-- Lets instances find out that Redis has come back with older data. See Lineage.java.
--
-- A shard counts its writes, and a new generation begins wherever that count may have fallen. Without that, the writes
-- of one instance would raise it again before another had looked.
local generations = {}

local MAX_ANCESTORS = 32

-- Returns a word that changes with each restart and failover, or nil if the user may not ask for it.
local function server()
  local info = redis.pcall('INFO', 'replication')
  return type(info) == 'string' and string.match(info, 'master_replid:(%x+)') or nil
end

function generations.hasServerChanged(meta)
  local current = server()
  return current and current ~= redis.call('HGET', meta, 'server')
end

-- A key that has lost its placeholder was evicted or deleted, even if a write has made it again since. Nothing in the
-- shard can then be vouched for, so its generation is dropped. Returns whether it has done that.
function generations.dropIfEvicted(meta, layout, name, keys)
  local isWhole = redis.pcall('ZSCORE', keys.schedule, '')
    and redis.pcall('ZSCORE', keys.index, '')
    and redis.pcall('ZSCORE', keys.groups, '')
    and redis.pcall('HGET', keys.records, '')
    and redis.pcall('HGET', keys.attachments, '')
  if isWhole or redis.pcall('HGET', meta, name .. ':prepared') ~= layout then return false end
  redis.call('HDEL', meta, 'generation', name .. ':prepared')
  return true
end

-- Begins a generation if one is due. Returns them all, oldest first, each as `id,writes,writtenAt;`.
function generations.update(meta, request, now)
  local id, writes, writtenAt, ancestors, storedServer =
    unpack(redis.call('HMGET', meta, 'generation', 'writes', 'written-at', 'ancestors', 'server'))
  writes, writtenAt, ancestors = tonumber(writes) or 0, id and tonumber(writtenAt) or now, id and ancestors or ''
  local function lineage() return string.format('%s%s,%.0f,%.0f;', ancestors, id, writes, writtenAt) end

  local current = server()
  local mayHaveMoved = current and current ~= storedServer
    or not current and (request.fence or not request.seenGeneration)
  if not id or mayHaveMoved or (id == request.seenGeneration and writes < request.seenWrites) then
    ancestors, id = id and lineage() or '', request.newGeneration
    if select(2, string.gsub(ancestors, ';', '')) > MAX_ANCESTORS then ancestors = string.match(ancestors, ';(.*)') end
    redis.call('HSET', meta, 'generation', id, 'ancestors', ancestors, 'server', current or '', 'written-at', writtenAt)
  end
  return lineage()
end

return generations
