-- Redis's clock. Times are microseconds since 1970.
local times = {}

function times.now()
  local clock = redis.call('TIME')
  return clock[1] * 1000000 + clock[2]
end

-- Lua's own conversion keeps only 14 digits of a number.
function times.digits(number) return string.format('%.0f', number) end

return times
