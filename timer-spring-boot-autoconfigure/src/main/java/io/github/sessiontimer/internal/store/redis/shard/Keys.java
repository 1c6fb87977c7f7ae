package io.github.sessiontimer.internal.store.redis.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.cluster.SlotHash;
import java.util.List;
import java.util.zip.CRC32;

/** Builds the names of keys and channels, and maps sessions to shards. All of this is part of the stored format. */
public final class Keys {

    public static final int FORMAT = 2;

    /** In the order in which the scripts expect them. */
    private static final List<String> TIMER_KINDS =
            List.of("schedule", "records", "index", "groups", "attachments", "history", "history-ends");

    private static final List<String> LEDGER_KINDS = List.of("marks", "mark-ends");

    private static final int SLOTS = 16384;

    private final String prefix;
    private final int shards;
    private final String layout;
    private final String channel;

    public Keys(String namespace, int shards) {
        this.prefix = "session-timer:" + escape(namespace) + ":";
        this.shards = shards;
        this.layout = FORMAT + "/" + shards;
        this.channel = prefix + "hints";
    }

    /** A brace would become the hash tag, and a colon could reach into another namespace. */
    private static String escape(String namespace) {
        return namespace
                .replace("%", "%25")
                .replace(":", "%3A")
                .replace("{", "%7B")
                .replace("}", "%7D");
    }

    /** Returns what a shard records at its first use, and every script compares. */
    String layout() {
        return layout;
    }

    /** Returns what every key of the namespace begins with. */
    public String prefix() {
        return prefix;
    }

    public String channel() {
        return channel;
    }

    /** Names a key of the namespace that belongs to no shard. The search takes about a millisecond. */
    public String inSlot(int slot, String name) {
        for (int tag = 0; ; tag++) {
            if (SlotHash.getSlot(Integer.toString(tag)) == slot) {
                return prefix + "{" + tag + "}:" + name;
            }
        }
    }

    public int shardOf(byte[] sessionId) {
        if (shards == 1) {
            return 0;
        }
        CRC32 crc = new CRC32();
        crc.update(sessionId);
        return (int) (crc.getValue() % shards);
    }

    /**
     * Finds a tag whose slot lies at the start of the shard's equal share of the slots, so that shards fall evenly over
     * a cluster's primaries. Shard 0 has the same tag for any number of shards, which is how a mismatch is found.
     */
    public String tag(int shard) {
        int first = shard * SLOTS / shards;
        for (int salt = 0; ; salt++) {
            String tag = shard + "-" + salt;
            int slot = SlotHash.getSlot(tag);
            if (slot >= first && slot < first + SLOTS / RedisStoreSettings.MAX_SHARDS) {
                return tag;
            }
        }
    }

    byte[] meta(String tag) {
        return (prefix + "{" + tag + "}:meta").getBytes(UTF_8);
    }

    public List<byte[]> ofTimer(String tag, String timer) {
        return named(tag, timer, TIMER_KINDS);
    }

    public List<byte[]> ofLedger(String tag, String ledger) {
        return named(tag, ledger, LEDGER_KINDS);
    }

    /** With the number of shards in their names, the keys of two layouts never meet while timers move between them. */
    private List<byte[]> named(String tag, String name, List<String> kinds) {
        return kinds.stream()
                .map(kind -> (prefix + "{" + tag + "}:of-" + shards + ":" + name + ":" + kind).getBytes(UTF_8))
                .toList();
    }
}
