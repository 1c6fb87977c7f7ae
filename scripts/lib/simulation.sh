# shellcheck shell=bash
# Builds and runs the programs of timer-simulation.

SIMULATION=$ROOT/verification/timer-simulation

# build_simulation ARGS...: builds, unless the arguments hold --no-build and there is a build to use.
build_simulation() {
  need_java
  case " $* " in *" --no-build "*) [ ! -f "$SIMULATION/target/classpath" ] || return 0 ;; esac
  need_maven
  say "Building"
  (cd "$ROOT" && mvn -B -q -pl verification/timer-simulation -am compile) >&2
}

# run_simulation_class CLASS ARGS...: becomes that program.
run_simulation_class() {
  local class=$1 compilers=1
  shift
  # The optimizing compiler pays off only over many seeds.
  case "$*" in *[0-9]..[0-9][0-9][0-9]*) compilers=4 ;; esac
  exec java -XX:TieredStopAtLevel=$compilers -XX:+UseSerialGC -Xms2g -Xmn1g \
    -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages "-Dproject.root=$ROOT" \
    -cp "$SIMULATION/target/classes:$(cat "$SIMULATION/target/classpath")" "io.github.sessiontimer.simulation.$class" "$@"
}
