-- Ends deliveries. An entry that is held under another token is left alone.
local budgets = include('lib/budgets')
local plainLeases = include('lib/plain-leases')
local transitions = include('lib/delivery-transitions')
local workspaces = include('lib/workspaces')

local settlements = {}

-- Returns whether the entry was still held.
local function settleEntry(workspace, id, settlement, budget)
  local slot = workspaces.slot(workspace, id)
  budgets.spend(budget, budgets.RECORD, slot.storedBytes)
  if slot.entry.token ~= settlement.token then return false end
  local transition = transitions[settlement.op]
  workspaces.put(workspace, slot, transition(slot.entry, settlement, workspace.timer, workspace.shard.now))
  return true
end

-- Each of `groups` is a settlement, with `op`, `token` and its own fields, for the next `count` of the session `ids`.
-- Returns how many were settled before the budget ended, and the places, from 0, of those that were no longer held.
function settlements.apply(shard, timer, groups, ids)
  local workspace, budget = workspaces.open(shard, timer, ids), budgets.new()
  local settled, lost, finishedPlain = 0, {}, {}
  for _, settlement in ipairs(groups) do
    local plainPrefix = settlement.op == 'finish' and timer.keepFired == 0 and plainLeases.prefix(settlement.token)
    for place = settled + 1, settled + settlement.count do
      local id = ids[place]
      local record = workspace.records[id]
      if plainPrefix and record and string.sub(record, 1, #plainPrefix) == plainPrefix then
        finishedPlain[#finishedPlain + 1] = id
      elseif budgets.isSpent(budget) then
        break
      elseif not settleEntry(workspace, id, settlement, budget) then
        lost[#lost + 1] = place - 1
      end
      settled = place
    end
    if budgets.isSpent(budget) then break end
  end
  if #finishedPlain > 0 then plainLeases.finish(timer, finishedPlain) end
  workspaces.save(workspace)
  return settled, lost
end

return settlements
