# shellcheck shell=bash
# The jars of earlier releases, built from git history. Nothing is installed into the user's Maven repository.

# Oldest first. This is the only list of them.
RELEASED_COMMITS=(
  72f3870b06e04df3d385a4b87052bd8a1281d135 # 0.1.0, storage format 1
  e9ebf819c0bf74b61a188ed77be1a0d7bfcd9fed # storage format 1, outbox rows version 1
)

PUBLISHED_MODULES=(timer-spring-boot-autoconfigure timer-spring-boot-starter timer-spring-boot-starter-test)

# need_release [COMMIT]: exports RELEASE_JARS, a directory with a <module>.jar for each published module of that
# release, by default the latest. The first call builds them, and they are kept in .tools/releases.
#
# To run a program on the release, put $RELEASE_JARS/timer-spring-boot-autoconfigure.jar on its class path in place of
# this build's classes of that module.
need_release() {
  local commit=${1:-${RELEASED_COMMITS[${#RELEASED_COMMITS[@]} - 1]}}
  export RELEASE_JARS=$TOOLS/releases/$commit
  [ -d "$RELEASE_JARS" ] || build_release "$commit" "$RELEASE_JARS"
}

# The same for every release. RELEASE_JARS is the latest one's directory, and the others are beside it.
need_all_releases() {
  local commit
  for commit in "${RELEASED_COMMITS[@]}"; do need_release "$commit"; done
}

# build_release COMMIT DIRECTORY: the directory appears only once it is complete.
build_release() (
  commit=$1 directory=$2
  need_commit "$commit"
  need_maven
  say "Building the release ${commit:0:7} into .tools/releases"
  mkdir -p "$TOOLS/releases"
  work=$(mktemp -d "$directory.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  git -C "$ROOT" archive "$commit" | tar -xf - -C "$work"
  cd "$work" || exit
  mvn -B -q -pl "$(IFS=, && echo "${PUBLISHED_MODULES[*]}")" -am package -Dmaven.test.skip >&2 ||
    die "The release ${commit:0:7} did not build. Maven's output is above."
  mkdir jars
  for module in "${PUBLISHED_MODULES[@]}"; do cp "$module/target/$module"-*.jar "jars/$module.jar"; done
  mv jars "$directory"
)

need_commit() {
  git -C "$ROOT" cat-file -e "$1^{commit}" 2>/dev/null && return
  if [ "$(git -C "$ROOT" rev-parse --is-shallow-repository 2>/dev/null)" = true ]; then
    die "The release ${1:0:7} is built from git history, which this shallow clone lacks. Run: git fetch --unshallow"
  fi
  die "The release ${1:0:7} is built from git history, and $ROOT does not have that commit. Use a full git clone."
}
