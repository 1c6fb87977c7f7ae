# shellcheck shell=bash
# Maven with a local repository of its own, so that nothing is installed into the user's.

# use_private_repository DIRECTORY: afterwards, private_mvn keeps its repository in DIRECTORY/repository. It copies
# releases from the user's repository where it can, but never a snapshot, which could stand in for the one under test.
use_private_repository() {
  private_maven=$1
  local cache="<id>user-cache</id><url>file://$HOME/.m2/repository</url>
    <releases><checksumPolicy>ignore</checksumPolicy></releases><snapshots><enabled>false</enabled></snapshots>"
  cat >"$private_maven/settings.xml" <<XML
<settings>
  <profiles>
    <profile>
      <id>user-cache</id>
      <repositories><repository>$cache</repository></repositories>
      <pluginRepositories><pluginRepository>$cache</pluginRepository></pluginRepositories>
    </profile>
  </profiles>
  <activeProfiles><activeProfile>user-cache</activeProfile></activeProfiles>
</settings>
XML
}

# As global settings, so that the user's own mirrors and proxies still apply.
private_mvn() {
  mvn -B -q --global-settings "$private_maven/settings.xml" -Dmaven.repo.local="$private_maven/repository" "$@"
}
