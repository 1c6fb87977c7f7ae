# shellcheck shell=bash
# Loopback ports, and the processes that a script has started.

port_in_use() { (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

# Prints a free port below the range that the kernel gives to outgoing connections.
free_port() {
  local port=$((20000 + RANDOM % 10000))
  while port_in_use "$port"; do port=$((port + 1)); done
  echo "$port"
}

alive() { kill -0 "$1" 2>/dev/null; }

# await_log PID FILE PATTERN: waits up to three minutes for the process to log the pattern. Fails if it ends first.
await_log() {
  local deadline=$((SECONDS + 180))
  until grep -qs "$3" "$2"; do
    if ! alive "$1" || [ $SECONDS -ge $deadline ]; then return 1; fi
    sleep 0.2
  done
}

# stop_processes PID...: sends SIGTERM, and SIGKILL to whatever is left after ten seconds.
stop_processes() {
  local pid deadline=$((SECONDS + 10))
  kill "$@" 2>/dev/null || true
  for pid in "$@"; do
    while alive "$pid" && [ $SECONDS -lt $deadline ]; do sleep 0.1; done
    if alive "$pid"; then kill -KILL "$pid" || true; fi
    wait "$pid" || true
  done 2>/dev/null
}
