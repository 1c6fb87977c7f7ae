package io.github.sessiontimer.internal.move;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The last step of a move: hands the shards' {@code meta} hashes over to the new layout, and lets instances in. */
record MetaFields(MoveCalls calls, Source source, List<Integer> closed) {

    /** Each concerns all shards. The turn of an ordered timer stays in its one shard. */
    private static final List<String> INHERITED = List.of(":suspended", ":paced", "suspended-groups");

    /** New tickets are made from {@code writes}, and have to come after all that have been given out. */
    private static final List<String> COUNTERS = List.of("writes", "tickets");

    void handOver() {
        Route route = calls.route();
        Map<Integer, Set<String>> fields = new HashMap<>();
        Map<String, String> inherited = new HashMap<>();
        Set<String> declared = new HashSet<>();
        long writes = 0;
        for (int shard : closed) {
            Map<String, String> meta = calls.meta(shard);
            fields.put(shard, meta.keySet());
            meta.forEach((field, value) -> {
                if (route.changesShards() && INHERITED.stream().anyMatch(field::endsWith)) {
                    inherited.putIfAbsent(field, value);
                }
            });
            if (route.changesShards() && meta.containsKey("declared")) {
                declared.add(meta.get("declared"));
            }
            for (String counter : COUNTERS) {
                writes = Math.max(writes, Long.parseLong(meta.getOrDefault(counter, "0")));
            }
        }
        for (int shard : closed) {
            if (calls.isNew(shard)) {
                calls.inherit(shard, inherited, declared, writes);
            }
        }
        // Shard 0 is the last, so that whoever starts finds the move unfinished for as long as it is.
        for (int shard : closed.stream().sorted(Comparator.reverseOrder()).toList()) {
            boolean stays = calls.isNew(shard);
            List<String> dropped = requireNonNull(fields.get(shard)).stream()
                    .filter(field -> !stays || source.isObsolete(field))
                    .toList();
            calls.changeLayout(shard, route.underWay(), stays ? route.after() : "", dropped);
        }
    }
}
