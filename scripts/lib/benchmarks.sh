# shellcheck shell=bash
# Builds and runs the programs of timer-benchmarks.

BENCHMARKS=$ROOT/verification/timer-benchmarks

# A command that run_benchmarks_class puts before java.
LAUNCHER=()

# given OPTION ARGS...: is the option among the arguments?
given() {
  local option=$1 argument
  shift
  for argument in "$@"; do [ "$argument" != "$option" ] || return 0; done
  return 1
}

# build_benchmarks ARGS...: builds, unless the arguments hold --no-build and there is a build to use.
build_benchmarks() {
  need_java
  need_redis
  if given --no-build "$@" && [ -f "$BENCHMARKS/target/classpath" ]; then return; fi
  need_maven
  say "Building"
  (cd "$ROOT" && mvn -B -q -pl verification/timer-benchmarks -am compile) >&2
}

build_server() {
  if given --no-build "$@" && [ -f "$ROOT/timer-server/target/timer-server.jar" ]; then return; fi
  need_maven
  say "Building the server"
  (cd "$ROOT" && mvn -B -q -pl timer-server -am -Dmaven.test.skip package) >&2
}

# fetch_java_peer NAME: writes the classpath that peers/NAME/pom.xml describes.
fetch_java_peer() {
  local peer=$BENCHMARKS/peers/$1
  [ "$peer/target/classpath" -nt "$peer/pom.xml" ] && [ "$peer/target/classpath" -nt "$ROOT/pom.xml" ] && return
  need_maven
  say "Fetching $1"
  mvn -B -q -f "$peer/pom.xml" dependency:build-classpath -Dmdep.outputFile=target/classpath -Dmdep.regenerateFile >&2
}

# run_benchmarks_class CLASS [JVM_FLAG...] -- ARGS...: becomes that program.
run_benchmarks_class() {
  local class=$1 java=(java "-Dproject.root=$ROOT" -cp "$BENCHMARKS/target/classes:$(cat "$BENCHMARKS/target/classpath")")
  shift
  while [ "$1" != -- ]; do
    java+=("$1")
    shift
  done
  shift
  exec ${LAUNCHER[@]+"${LAUNCHER[@]}"} "${java[@]}" "io.github.sessiontimer.benchmarks.$class" "$@"
}
