-- The groups whose delivery is suspended, for all timers of a shard. Its `meta` has them as the keys of a JSON object.
local suspensions = { FIELD = 'suspended-groups' }

function suspensions.decode(stored) return stored and cjson.decode(stored) or {} end

function suspensions.read(shard) return suspensions.decode(redis.call('HGET', shard.meta, suspensions.FIELD)) end

return suspensions
