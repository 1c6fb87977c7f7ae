local numbers = {}

function numbers.double(text) return 2 * tonumber(text) end

return numbers
