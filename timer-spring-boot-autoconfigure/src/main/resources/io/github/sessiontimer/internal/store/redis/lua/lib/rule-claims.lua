-- What a claim says about an entry that has its own stages, or counts its stages from the start.
local deadlines = include('lib/deadlines')
local stages = include('lib/stages')

local ruleClaims = {}

-- Returns whether a stage follows the entry's, and the `after` that the entry's has of its own, if any. Where stages
-- count from the start, it also returns when the next one is due, as { from, span, hours or '' }.
function ruleClaims.describe(entry, declared)
  local stage = stages.current(declared, entry)
  if not (stage and stage.next) then return false, stage and stage.ownAfter end
  if not declared.fromStart then return true, stage.ownAfter end
  deadlines.ensureOrigin(entry, stage)
  local from, span = deadlines.fromStart(entry, stage.next)
  return true, stage.ownAfter, { from, span, entry.hours or '' }
end

return ruleClaims
