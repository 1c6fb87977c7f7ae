-- With the outbox, a claim is provisional until commands/outbox-admit has passed it. No handler can have begun, so a
-- call that meets such a claim comes before it.
local deliveries = include('lib/delivery-transitions')
local entries = include('lib/entries')

local provisionalClaims = {}

local PROVISIONAL = string.byte('P')

-- Returns a copy of a claimed entry as it was before its claim, or the entry itself if the claim is not provisional.
-- A call that changes nothing does not store the copy, so the claim stands, however busy its session is.
function provisionalClaims.undone(entry, workspace)
  if string.byte(entry.token, -1) ~= PROVISIONAL then return entry end
  return deliveries.release(entries.copy(entry), { fresh = entry.attempt == 1 }, workspace.timer, workspace.now)
end

return provisionalClaims
