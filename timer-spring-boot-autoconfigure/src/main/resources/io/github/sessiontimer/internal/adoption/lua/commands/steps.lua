-- Runs a batch of steps, each for one session (see lib/steps).
--
-- KEYS: the old set, the ledger.
-- ARGV: eight for each step: its name, the session id, three spellings of the id ('' for none), and three arguments.
-- Reply: a list for each step.
local ledger = include('lib/ledger')
local steps = include('lib/steps')

local state = ledger.open(KEYS[1], KEYS[2])
local reply = {}
for i = 1, #ARGV, 8 do
  local step, sessionId = steps[ARGV[i]], ARGV[i + 1]
  local spellings = { [ARGV[i + 2]] = true, [ARGV[i + 3]] = true, [ARGV[i + 4]] = true }
  spellings[''] = nil
  table.insert(reply, step(state, sessionId, spellings, unpack(ARGV, i + 5, i + 7)))
end
ledger.close(state)
return reply
