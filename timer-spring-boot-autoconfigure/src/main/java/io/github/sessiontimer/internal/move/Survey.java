package io.github.sessiontimer.internal.move;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The namespace's keys. Only they tell which timers there are, as other services may have declared some.
 *
 * @param families those that have keys in the old layout
 * @param newTimers the timers that have keys in the new layout
 * @param newKeys the keys of the new layout
 * @param otherKeys all others that have to do with the shards, those of the old layout included
 * @param servers over how many servers the shards are spread
 */
record Survey(
        Set<Family> families,
        Set<String> newTimers,
        NavigableSet<String> newKeys,
        NavigableSet<String> otherKeys,
        int servers) {

    /** What follows the namespace in the name of a shard's key. */
    private static final Pattern OF_SHARD = Pattern.compile("(?s)\\{\\d+-\\d+}:(.*)");

    /** Adoption and key expiry have such keys, which no layout concerns. */
    private static final Pattern OUTSIDE_SHARDS = Pattern.compile("(?s)\\{\\d+}:.*");

    /** Scans each server that has one of these shards, once. */
    static Survey of(MoveCalls calls, Source source, List<Integer> shards) {
        Set<String> keys = new TreeSet<>();
        int servers = 0;
        for (int shard : shards) {
            if (!keys.contains(calls.key(shard, "meta"))) {
                keys.addAll(calls.keysBeside(shard));
                servers++;
            }
        }
        Survey survey = new Survey(new LinkedHashSet<>(), new TreeSet<>(), new TreeSet<>(), new TreeSet<>(), servers);
        Source target = new Format2Source(calls, calls.route().toShards());
        keys.forEach(key -> survey.add(key, key.substring(calls.prefix().length()), source, target));
        return survey;
    }

    private void add(String key, String inNamespace, Source source, Source target) {
        Matcher ofShard = OF_SHARD.matcher(inNamespace);
        String name = ofShard.matches() ? ofShard.group(1) : "";
        Family moved = target.familyOf(name);
        if (moved != null) {
            newKeys.add(key);
            if (!moved.isLedger()) {
                newTimers.add(moved.name());
            }
        } else if (!name.equals("meta") && !OUTSIDE_SHARDS.matcher(inNamespace).matches()) {
            otherKeys.add(key);
            Family family = source.familyOf(name);
            if (family != null) {
                families.add(family);
            }
        }
    }
}
