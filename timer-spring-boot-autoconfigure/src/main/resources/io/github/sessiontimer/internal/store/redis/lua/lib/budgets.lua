-- Bounds how long a script holds Redis. Each part of a script may work on 500 plain timers, or 100 with a record, or
-- a mebibyte of payloads. Poll.java has the same numbers.
local budgets = { PLAIN = 1, RECORD = 5 }

function budgets.new() return { weight = 500, bytes = 1048576 } end

-- `weight` is PLAIN or RECORD for each timer, and `bytes` what it has read or freed.
function budgets.spend(budget, weight, bytes)
  budget.weight, budget.bytes = budget.weight - weight, budget.bytes - bytes
end

function budgets.isSpent(budget) return budget.weight <= 0 or budget.bytes <= 0 end

return budgets
