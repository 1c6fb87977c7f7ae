-- Ends deliveries. An entry that is held under another token is left alone.
local budgets = include('lib/budgets')
local plainLeases = include('lib/plain-leases')
local workspaces = include('lib/workspaces')

local settlements = {}

-- It works on a copy, as the settlement may have to wait for answers about business hours (see lib/open-time).
local function settleByRules(workspace, slot, settlement, place)
  local answers, now = { known = settlement.known or {}, missing = {} }, settlement.asOf or workspace.now
  local copy = include('lib/entries').copy(slot.entry)
  local entry, givenUp = include('lib/rule-settlements').apply(copy, settlement, workspace.timer, now, answers)
  if #answers.missing > 0 then return { place, 'ASK', unpack(answers.missing) } end
  workspaces.put(workspace, slot, entry)
  return givenUp and { place, 'GIVEN_UP' } or nil
end

-- Returns a remark, unless the settlement has been made as it was meant.
local function settleEntry(workspace, id, settlement, place, budget)
  local slot, timer = workspaces.slot(workspace, id), workspace.timer
  local entry = slot.entry
  budgets.spend(budget, budgets.RECORD, slot.storedBytes)
  if entry.token ~= settlement.token then return { place, 'LOST' } end
  if entry.hours or entry.stages or timer.declared.fromStart then
    return settleByRules(workspace, slot, settlement, place)
  end
  local transition = include('lib/delivery-transitions')[settlement.op]
  workspaces.put(workspace, slot, transition(entry, settlement, timer, workspace.now))
end

-- The same for a settlement that goes into the history, and so has an `action` and a `text`.
local function settleAndNote(workspace, id, settlement, place, budget)
  local history, slot = include('lib/history'), workspaces.slot(workspace, id)
  local before = history.before(slot.entry)
  local remark = settleEntry(workspace, id, settlement, place, budget)
  if not remark or remark[2] == 'GIVEN_UP' then
    history.note(workspace, id, remark and 'given_up' or settlement.action, settlement.text, before, slot.entry)
  end
  budgets.spend(budget, budgets.RECORD, 0)
  return remark
end

-- Each of `groups` is a settlement, with `op`, `token` and its own fields, for the next `count` of the session `ids`.
-- Returns how many were settled before the budget ended, and the remarks that commands/poll describes.
function settlements.apply(shard, timer, groups, ids)
  local workspace, budget = workspaces.open(shard, timer, ids), budgets.new()
  local settled, remarks, finishedPlain = 0, {}, {}
  for _, settlement in ipairs(groups) do
    local plainPrefix = settlement.op == 'finish'
      and timer.keepFired == 0
      and not settlement.action
      and plainLeases.prefix(settlement.token)
    local settle = settlement.action and settleAndNote or settleEntry
    for place = settled + 1, settled + settlement.count do
      local id = ids[place]
      local record = workspace.records[id]
      if plainPrefix and record and string.sub(record, 1, #plainPrefix) == plainPrefix then
        finishedPlain[#finishedPlain + 1] = id
      elseif budgets.isSpent(budget) then
        break
      else
        remarks[#remarks + 1] = settle(workspace, id, settlement, place - 1, budget)
      end
      settled = place
    end
    if budgets.isSpent(budget) then break end
  end
  if #finishedPlain > 0 then plainLeases.finish(timer, finishedPlain) end
  workspaces.save(workspace)
  return settled, remarks
end

return settlements
