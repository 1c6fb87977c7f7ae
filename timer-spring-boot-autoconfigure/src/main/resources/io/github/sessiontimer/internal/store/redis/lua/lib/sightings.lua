-- Tells whether the first release, which knows nothing of the indexes, may have changed a shard's timers.
--
-- Each of its polls begins by deleting the empty field of `meta`, which it never sets. So this release keeps a value
-- there, and knows from its absence that the other has been at work. The value is 'never' in a shard that the first
-- release has not touched, and otherwise `<time>-<token>` of the last sighting. A timer's index is sound if a whole
-- pass of commands/mend has run since, and `<timer>:mended` names the sighting that the last pass was for.
local sightings = { FIELD = '', NEVER = 'never' }

-- An instance still takes calls for a while after its last poll. So a second pass follows after this long.
local AFTERMATH = 60000000

-- Returns what `<timer>:mended` must be after this sighting.
function sightings.passFor(sighting, now)
  local time = tonumber(string.match(sighting, '^%d+')) or 0
  return now < time + AFTERMATH and sighting or sighting .. '-again'
end

function sightings.isSound(sighting, mended, now)
  return sighting == sightings.NEVER or (sighting and sightings.passFor(sighting, now) == mended)
end

-- Has all indexes of the shard mended.
function sightings.distrustIndexes(shard) redis.call('HDEL', shard.meta, sightings.FIELD) end

return sightings
