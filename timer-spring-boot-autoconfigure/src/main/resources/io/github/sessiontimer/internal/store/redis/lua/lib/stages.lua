-- Lays an entry's own stages over the declared ones. StagePlan.java does the same.
--
-- Stages are written as text, such as `close=120000000 warn=-1`: each name with its `after`, or -1 if it is skipped.
-- `declared` has the definition's `stages` in that form and in their order, and `fromStart`.
local stages = { SKIPPED = -1 }

local NAME_AND_AFTER = '([^%s=]+)=(%-?%d+)'

-- Returns each `after` by its stage's name.
function stages.parse(text)
  local afters = {}
  for name, after in string.gmatch(text or '', NAME_AND_AFTER) do
    afters[name] = tonumber(after)
  end
  return afters
end

-- Returns the text of `own` with that of `changes` laid over it.
function stages.merge(own, changes)
  local words = {}
  for name, after in pairs(stages.parse((own or '') .. ' ' .. changes)) do
    words[#words + 1] = string.format('%s=%.0f', name, after)
  end
  table.sort(words)
  return table.concat(words, ' ')
end

-- Returns the stage that an entry is in, or nil if that is not declared. A stage has its `name`, its `after`, its
-- `ownAfter` if it has one, and `next`, the first later stage that is not skipped.
function stages.current(declared, entry)
  local own, list = stages.parse(entry.stages), {}
  for name, after in string.gmatch(declared.stages, NAME_AND_AFTER) do
    local ownAfter = own[name] and own[name] >= 0 and own[name] or nil
    list[#list + 1] = { name = name, after = ownAfter or tonumber(after), ownAfter = ownAfter }
  end
  local following
  for i = #list, 1, -1 do
    local stage = list[i]
    stage.next = following
    -- Counted from the start, no stage waits longer than one that follows it.
    if declared.fromStart and following then stage.after = math.min(stage.after, following.after) end
    if stage.name == (entry.stage or list[1].name) then return stage end
    if own[stage.name] ~= stages.SKIPPED then following = stage end
  end
end

return stages
