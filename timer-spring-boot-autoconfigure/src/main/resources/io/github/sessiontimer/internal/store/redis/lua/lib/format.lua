-- The parts of the stored format that scripts look into. docs/storage.md and RecordCodec.java have all of it.
-- stylua: ignore
local format = {
  -- A score of the schedule is the start of a band plus a time.
  BAND = 2 ^ 52, ENDED = -2 ^ 53, FIRING = -2 ^ 52, PENDING = 0, RETRYING = 2 ^ 52,
  -- The first byte of a record. PLAIN stands for a timer that has none.
  PLAIN = 0, NUMBERS = 1, WAITING = 2, LIMITED = 3, HEADED = 4, OVER = 5, CLAIMED = 7, HELD = 8,
  -- The flags of a lease.
  HAS_NEXT_STAGE = 1, BEGUN = 2, PROVISIONAL = 4,
  -- The letters, in the index, of a pending and a retrying head that wait in their group's queue.
  QUEUED = 'W', QUEUED_RETRY = 'R',
  HEADER_LENGTH = 19,
  -- The bit of a body's length which says that it begins with the deadlines of stages.
  HAS_STAGE_DEADLINES = 2 ^ 23,
}

-- Returns the deadline, stage and group of the record's first countdown, the place of its last byte, its attachment,
-- and the place of its stages' deadlines if it has any.
-- Returns nothing if the record has no countdown to claim, or is cut short.
function format.head(record)
  local kind = string.byte(record) or 0
  if kind < format.WAITING or kind > format.HEADED then return end
  local ok, _, dueAt, stage, group, attachment, length, body =
    pcall(struct.unpack, '>I7I7Bc0Bc0Bc0I3', record, format.HEADER_LENGTH + 1)
  if not ok then return end
  local last = body + length % format.HAS_STAGE_DEADLINES - 1
  if last <= #record then
    return dueAt, stage, group, last, attachment, length >= format.HAS_STAGE_DEADLINES and body
  end
end

function format.isLeased(record) return (string.byte(record) or 0) >= format.CLAIMED end

function format.isLeasedUnder(record, token)
  return record and format.isLeased(record) and string.sub(record, 3, 3 + #token) == string.char(#token) .. token
end

-- Returns what follows the group in a member of the index, for a countdown that has no tie to break.
function format.listing(letter, time, id) return '\255' .. letter .. struct.pack('>I7', time) .. '\0' .. id end

-- Returns the session id of such a member.
function format.listedId(member, group) return string.sub(member, #group + 11) end

return format
