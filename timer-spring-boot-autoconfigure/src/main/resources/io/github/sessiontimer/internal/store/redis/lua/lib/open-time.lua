-- Counts time in business hours. Lua knows no calendars, so the instance does the arithmetic and this only looks it up.
--
-- `answers.known` has the results that the instance has sent, by their questions. A question without one is added to
-- `answers.missing`, and gets a stand-in so that the transition can go on to its other questions. The caller must then
-- store nothing, and return the questions. OpenTimeQuestion.java reads them.
local openTime = {}

local function ask(answers, kind, hours, from, operand)
  local question = string.format('%s %.0f %.0f ', kind, from, operand) .. hours
  local answer = answers.known[question]
  if not answer then table.insert(answers.missing, question) end
  return answer
end

-- Returns when a span of open time that begins at `from` has passed. Without `hours`, all time counts.
function openTime.plus(answers, hours, from, span)
  return hours and ask(answers, 'PLUS', hours, from, span) or from + span
end

-- Returns the open time from one time to another, or 0 if that is no later.
function openTime.between(answers, hours, from, to)
  if to <= from then return 0 end
  return hours and ask(answers, 'BETWEEN', hours, from, to) or to - from
end

-- Returns the deadline of a start at `now`, if the start has brought it along. See DeadlineForecast.java.
function openTime.forecast(start, now)
  if now < start.forecastFrom or now > start.forecastUntil then return nil end
  return start.forecastDue + (now - start.forecastFrom) * start.forecastMoves
end

return openTime
