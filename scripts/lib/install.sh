# shellcheck shell=bash
# The three ways to install a program. Each says what it installs, and fails if its package manager is missing.

TOOLS=$ROOT/.tools

# with_micromamba DIRECTORY SPEC: installs from conda-forge into .tools/DIRECTORY.
with_micromamba() {
  have micromamba || return 1
  say "Installing $2 from conda-forge into .tools/$1"
  micromamba create --yes --quiet --prefix "$TOOLS/$1" --override-channels --channel conda-forge "$2" >&2
}

# with_brew [--cask] NAME
with_brew() {
  have brew || return 1
  say "Installing with Homebrew: $*"
  brew install "$@" >&2
}

# with_apt PACKAGE
with_apt() {
  have apt-get || return 1
  say "Installing with apt: $1"
  update_apt && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$1" >&2
}

# unpack_from_apt DIRECTORY PACKAGE: only unpacks into .tools/DIRECTORY, where installing would start a system service.
unpack_from_apt() {
  have apt-get || return 1
  say "Unpacking apt's $2 into .tools/$1"
  update_apt && mkdir -p "$TOOLS/$1" && (
    cd "$TOOLS/$1" && apt-get download -qq "$2" && dpkg-deb -x "$2"_*.deb . && rm "$2"_*.deb && ln -sfn usr/bin bin
  ) >&2
}

# unpack_with_libraries DIRECTORY PACKAGE: the same with all that it needs and the system lacks. It needs no root.
unpack_with_libraries() {
  have apt-get || return 1
  say "Unpacking apt's $2 into .tools/$1"
  local apt=(apt-get -qq -o "Dir::State::Lists=$TOOLS/apt/lists" -o "Dir::Cache=$TOOLS/apt") deb
  mkdir -p "$TOOLS/apt/lists/partial" "$TOOLS/$1" && "${apt[@]}" update >&2 && (
    cd "$TOOLS/$1" &&
      "${apt[@]}" install --simulate --reinstall --no-install-recommends "$2" | awk '$1 == "Inst" { print $2 }' |
      xargs "${apt[@]}" download &&
      for deb in *.deb; do dpkg-deb -x "$deb" . && rm "$deb" || exit; done
  ) >&2
}

update_apt() {
  [ -n "${apt_updated:-}" ] || { as_root apt-get update -qq >&2 && apt_updated=yes; }
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}
