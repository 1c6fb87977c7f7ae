-- The members of the index by which lists find a timer at the deadline of a later stage. As in IndexMembers.java.
local format = include('lib/format')

local stageLists = {}

local function eachMember(timer, id, record, save)
  local _, _, group, _, _, at = format.head(record)
  local anchor = at and struct.unpack('>I7', record, format.HEADER_LENGTH + 1)
  while at and string.byte(record, at) ~= 0 do
    local stage, moves, time
    stage, moves, time, at = struct.unpack('>Bc0Bi8', record, at)
    local list = '\253' .. stage .. '\255'
    local listing = format.listing('p', math.min(moves * anchor + time, format.BAND - 1), id)
    save(timer, list .. listing)
    if group ~= '' then save(timer, list .. group .. listing) end
  end
end

-- Calls `save` with each member of a record whose timer just waits. A damaged record may leave some behind.
function stageLists.each(timer, id, record, save) pcall(eachMember, timer, id, record, save) end

return stageLists
