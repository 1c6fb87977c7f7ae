package io.github.sessiontimer.internal.definition;

import java.util.HashMap;
import java.util.Map;

/**
 * The stages in which one session's timer differs from its definition.
 *
 * @param afters by the stage's stored name, its own delay or {@link #SKIPPED}
 */
public record OwnStages(Map<String, Long> afters) {

    public static final long SKIPPED = -1;
    public static final OwnStages NONE = new OwnStages(Map.of());

    public OwnStages {
        afters = Map.copyOf(afters);
    }

    public boolean isEmpty() {
        return afters.isEmpty();
    }

    /** Returns these stages with later changes laid over them. */
    public OwnStages with(OwnStages changes) {
        Map<String, Long> merged = new HashMap<>(afters);
        merged.putAll(changes.afters);
        return new OwnStages(merged);
    }
}
