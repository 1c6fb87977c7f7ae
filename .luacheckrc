-- Redis runs Lua 5.1 and adds these globals. The script loader adds `include`.
std = 'lua51'
read_globals = { 'KEYS', 'ARGV', 'redis', 'cjson', 'cmsgpack', 'struct', 'bit', 'include' }
max_line_length = 120
