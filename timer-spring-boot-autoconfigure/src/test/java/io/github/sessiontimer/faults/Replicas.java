package io.github.sessiontimer.faults;

import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.KillArgs;
import java.util.List;

/** Cuts replicas off from their primary, so that a failover loses whatever the primary took without them. */
final class Replicas {

    private Replicas() {}

    static void cutOff(RedisServer primary, List<RedisServer> replicas) {
        replicas.forEach(replica -> replica.admin().configSet("masteruser", "nobody"));
        replicas.forEach(replica -> replica.admin().configSet("masterauth", "wrong"));
        primary.admin().clientKill(KillArgs.Builder.typeSlave());
    }

    static void letBackIn(List<RedisServer> replicas) {
        replicas.forEach(replica -> replica.admin().configSet("masteruser", ""));
        replicas.forEach(replica -> replica.admin().configSet("masterauth", ""));
    }
}
