# shellcheck shell=bash
# Each need_* function finds a program, or installs it, and leaves it on the PATH. micromamba is tried first, as it
# needs no root and writes only to .tools/ and its own cache; then Homebrew; then apt. On failure the function says
# what to install and returns 1.

# found PROGRAM: is it on the PATH, or left in .tools/PROGRAM by an earlier run?
found() {
  have "$1" && return
  [ -x "$TOOLS/$1/bin/$1" ] && export PATH="$PATH:$TOOLS/$1/bin"
}

missing() {
  printf 'Error: %s is missing, and micromamba, Homebrew and apt could not install it. Put it on the PATH.\n' "$1" >&2
  return 1
}

# need PROGRAM CONDA_SPEC BREW_FORMULA [APT_COMMAND...]
need() {
  local program=$1 spec=$2 formula=$3
  shift 3
  found "$program" && return
  with_micromamba "$program" "$spec" || with_brew "$formula" || { [ $# -gt 0 ] && "$@"; } || true
  found "$program" || missing "$program"
}

need_maven() { need_java && need mvn maven maven with_apt maven; }
need_shellcheck() { need shellcheck shellcheck shellcheck with_apt shellcheck; }
need_actionlint() { need actionlint actionlint actionlint; }
need_stylua() { need stylua stylua stylua; }
need_jq() { need jq jq jq with_apt jq; }
need_prometheus() { need prometheus prometheus prometheus unpack_from_apt prometheus prometheus; }
need_curl() { need curl curl curl with_apt curl; }
need_redis() { need redis-server redis-server redis redis_from_apt; }

# For the test of a wrong clock, which preloads a library and is skipped where that cannot be done, except in CI.
need_faketime() { [ "$(uname)" != Linux ] || have faketime || with_apt faketime || [ -z "${CI:-}" ] || missing faketime; }

# The OpenAPI linter needs Node 20.19, and Debian 12 has 18. So ours goes first on the PATH, and apt is not tried.
need_node() {
  has_recent_node && return
  [ -x "$TOOLS/node/bin/node" ] || with_micromamba node 'nodejs>=22' || with_brew node || true
  export PATH="$TOOLS/node/bin:$PATH"
  has_recent_node || missing "Node 20.19 or later, with npm,"
}

has_recent_node() {
  have npm && node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 1000 + +b < 20019 ? 1 : 0)'
}

# conda-forge has no luacheck.
need_luacheck() {
  have luacheck || with_brew luacheck || with_apt lua-check || true
  have luacheck || missing luacheck
}

# conda-forge has no promtool. Newer releases of Debian have it in a package of its own.
need_promtool() {
  found promtool && return
  with_brew prometheus || unpack_from_apt promtool promtool || unpack_from_apt promtool prometheus || true
  found promtool || missing promtool
}

# conda-forge has no nutcracker. Debian's package would start a system service, and keeps the program in sbin.
need_nutcracker() {
  found nutcracker && return
  with_brew nutcracker || nutcracker_from_apt || true
  found nutcracker || missing nutcracker
}

nutcracker_from_apt() {
  { dpkg -s libyaml-0-2 >/dev/null 2>&1 || with_apt libyaml-0-2; } &&
    unpack_from_apt nutcracker nutcracker && ln -sfn usr/sbin "$TOOLS/nutcracker/bin"
}

# The package redis-server would start a system service. All else that it adds is this link to a program of redis-tools.
redis_from_apt() {
  with_apt redis-tools && mkdir -p "$TOOLS/redis-server/bin" &&
    ln -sf /usr/bin/redis-check-rdb "$TOOLS/redis-server/bin/redis-server"
}

# Installing a database would start a system service, so it is only unpacked. DatabaseProgram.java looks in these places.
need_postgres() {
  found_database postgres && return
  unpack_with_libraries postgres "$(apt_postgres)" || with_micromamba postgres postgresql || true
  found_database postgres || missing postgres
}

need_mariadb() {
  found_database mariadbd && return
  unpack_with_libraries mariadbd mariadb-server-core || with_brew mariadb || true
  found_database mariadbd || missing mariadbd
}

need_pgpool() {
  found_database pgpool && return
  unpack_with_libraries pgpool pgpool2 || with_brew pgpool-ii || true
  found_database pgpool || missing pgpool
}

found_database() {
  local program
  found "$1" && return
  for program in {,"$TOOLS/$1"}/usr/{sbin,lib/postgresql/*/bin}/"$1"; do [ ! -x "$program" ] || return 0; done
  return 1
}

# The package `postgresql` only names the release's server, such as postgresql-15. It is unknown without apt's lists.
apt_postgres() {
  apt-cache depends postgresql 2>/dev/null | grep -Eom1 'postgresql-[0-9]+' || echo postgresql
}

# Afterwards, `compose ARGS...` runs Docker's plugin or the program docker-compose.
need_compose() {
  docker compose version >/dev/null 2>&1 || need docker-compose docker-compose docker-compose with_apt docker-compose
}

compose() {
  if have docker-compose; then docker-compose "$@"; else docker compose "$@"; fi
}

# Exports JAVA_HOME, a JDK 17 or later, and puts it first on the PATH.
need_java() {
  found_jdk && return
  with_micromamba jdk openjdk=21 || with_brew openjdk@21 ||
    with_apt openjdk-21-jdk-headless || with_apt openjdk-17-jdk-headless || true
  found_jdk || missing "A JDK 17 or later"
}

found_jdk() {
  local home
  for home in "${JAVA_HOME:-}" "$(java_home_on_path)" "$TOOLS/jdk/lib/jvm" \
    {/opt/homebrew,/usr/local,/home/linuxbrew/.linuxbrew}/opt/openjdk@21/libexec{/openjdk.jdk/Contents/Home,} \
    /usr/lib/jvm/*; do
    if [ -x "$home/bin/javac" ] && grep -Eqs '^JAVA_VERSION="(1[7-9]|[2-9][0-9])' "$home/release"; then
      export JAVA_HOME="$home" PATH="$home/bin:$PATH"
      return
    fi
  done
  return 1
}

java_home_on_path() {
  java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p'
}

# Exports CHROMIUM, the browser that the sample's tests drive. Set it beforehand to choose one.
need_chromium() {
  found_chromium && return
  with_apt chromium || with_brew --cask google-chrome || true
  found_chromium || missing "Chromium or Chrome"
}

found_chromium() {
  local browser
  for browser in "${CHROMIUM:-}" chromium google-chrome chromium-browser \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" /Applications/Chromium.app/Contents/MacOS/Chromium; do
    if have "$browser"; then
      CHROMIUM=$(command -v "$browser")
      export CHROMIUM
      return
    fi
  done
  return 1
}

# server_path redis-server=6.2 [PROGRAM]: prints the path of that very version, which only conda-forge has side by side.
server_path() {
  local directory=${1/=/-}
  local server=$TOOLS/$directory/bin/${2:-${1%%=*}}
  [ -x "$server" ] || have micromamba || with_brew micromamba ||
    die "Installing $1 takes micromamba. Put it on the PATH."
  [ -x "$server" ] || with_micromamba "$directory" "$1" || die "micromamba could not install $1."
  printf '%s\n' "$server"
}
