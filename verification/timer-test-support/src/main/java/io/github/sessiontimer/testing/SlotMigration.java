package io.github.sessiontimer.testing;

import java.util.ArrayList;
import java.util.List;

/** One slot on its way to another primary, in the steps that {@code redis-cli --cluster reshard} takes. */
public final class SlotMigration {

    private final int slot;
    private final RedisServer source;
    private final RedisServer target;
    private final List<RedisServer> primaries;

    SlotMigration(int slot, RedisServer source, RedisServer target, List<RedisServer> primaries) {
        this.slot = slot;
        this.source = source;
        this.target = target;
        this.primaries = primaries;
        target.admin().clusterSetSlotImporting(slot, source.admin().clusterMyId());
        source.admin().clusterSetSlotMigrating(slot, target.admin().clusterMyId());
    }

    /** Moves up to this many keys, and says whether there were any. */
    public boolean moveKeys(int count) {
        List<String> keys = source.admin().clusterGetKeysInSlot(slot, count);
        if (keys.isEmpty()) {
            return false;
        }
        List<Object> arguments = new ArrayList<>(List.of(target.host(), target.port(), "", 0, 10_000));
        String password = target.password();
        if (password != null) {
            arguments.addAll(List.of("AUTH", password));
        }
        arguments.add("KEYS");
        arguments.addAll(keys);
        source.call("MIGRATE", arguments.toArray());
        return true;
    }

    /** Moves the keys that are left, and gives the slot to the target. */
    public void finish() {
        boolean moved;
        do {
            moved = moveKeys(10);
        } while (moved);
        String targetId = target.admin().clusterMyId();
        target.admin().clusterSetSlotNode(slot, targetId);
        source.admin().clusterSetSlotNode(slot, targetId);
        primaries.stream()
                .filter(primary -> primary != source && primary != target)
                .forEach(primary -> primary.admin().clusterSetSlotNode(slot, targetId));
    }
}
