package io.github.sessiontimer.internal.store.redis.shard;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** What this instance knows of the timers that its application has declared on one shard, but not in this instance. */
public final class Declarations {

    private final Set<String> own;
    private volatile Set<String> inUse = Set.of();
    private volatile Set<String> all = Set.of();
    private long preparations;

    Declarations(List<TimerDefinition> timers) {
        this.own = timers.stream().map(TimerDefinition::storedAs).collect(Collectors.toSet());
    }

    /** Returns the stored names of those that may hold live entries. */
    public Set<String> inUse() {
        return inUse;
    }

    /** Returns those too that only hold what is still to be swept. */
    public Set<String> all() {
        return all;
    }

    /** Takes the list of lib/declarations.lua from a preparation, which goes with the epoch that batches will carry. */
    synchronized void prepared(Reply listed) {
        take(listed);
        preparations++;
    }

    /** Returns what takes the list from a script that is about to be sent, unless a preparation has overtaken that. */
    public synchronized Consumer<Reply> expectList() {
        long before = preparations;
        return listed -> {
            synchronized (this) {
                if (preparations == before) {
                    take(listed);
                }
            }
        };
    }

    private void take(Reply listed) {
        Set<String> found = new TreeSet<>();
        Set<String> used = new TreeSet<>();
        for (int i = 0; i < listed.size(); i += 2) {
            if (!own.contains(listed.text(i)) && found.add(listed.text(i)) && listed.number(i + 1) == 1) {
                used.add(listed.text(i));
            }
        }
        all = found;
        inUse = used;
    }
}
