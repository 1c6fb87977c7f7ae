package io.github.sessiontimer;

import java.util.List;
import java.util.Optional;

/**
 * One page of a list of timers.
 *
 * @param entries as many as the query's limit, or fewer on the last page
 * @param next the cursor for {@link TimerQuery#after}, unless this is the last page. It is opaque text that is safe in a
 *     URL, works on any instance, and does not expire.
 */
public record TimerPage(List<TimerEntry> entries, Optional<String> next) {

    /** Copies the entries. */
    public TimerPage {
        entries = List.copyOf(entries);
    }
}
