-- Tells whether a timer's index is sound, or needs commands/mend as the first release may have changed its records.
--
-- Each poll of that release begins by deleting the empty field of `meta`, which it never sets. So this release keeps a
-- value there, and knows from its absence that the other has been at work. The value, `noticed`, is 'never' in a shard
-- that the first release has not touched, and otherwise `<time>-<token>` of when it was last noticed. An index is sound
-- if a whole pass has run since. `<timer>:mended` has the value that the last pass was for.
local indexStatus = { FIELD = '', NEVER = 'never' }

-- An instance still takes calls for a while after its last poll. So a second pass follows after this long.
local SECOND_PASS_AFTER = 60000000

-- Returns what `<timer>:mended` must be by now.
function indexStatus.passFor(noticed, now)
  local time = tonumber(string.match(noticed, '^%d+')) or 0
  return now < time + SECOND_PASS_AFTER and noticed or noticed .. '-again'
end

function indexStatus.isSound(noticed, mended, now)
  return noticed == indexStatus.NEVER or (noticed and indexStatus.passFor(noticed, now) == mended)
end

-- Has all indexes of the shard mended.
function indexStatus.requestMending(shard) redis.call('HDEL', shard.meta, indexStatus.FIELD) end

return indexStatus
