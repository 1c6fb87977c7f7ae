package io.github.sessiontimer.internal.move;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one format. */
interface Source {

    /** Takes what follows the shard's tag in a key. Returns null if the layout has no such key. */
    @Nullable
    Family familyOf(String key);

    /** Returns a walk for each of the family's keys, in the order in which they are to be made. */
    List<Walk> walks(Family family);

    /** Comes before the family's walks on a shard. */
    default void beforeWalks(int shard, Family family) {}

    /** Returns a sorted set from which every running instance removes the members that have a past time. */
    Table sweptByPollers(String timer);

    /** Returns whether the new layout has no use for this field of a shard's {@code meta}. */
    boolean isObsolete(String field);
}
