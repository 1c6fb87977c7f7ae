package io.github.sessiontimer.internal.store.redis.write;

import io.github.sessiontimer.internal.model.CalendarNeededException;
import io.github.sessiontimer.internal.store.redis.format.StoredEntry;
import java.util.Map;

/**
 * A session's entries as a script has read them.
 *
 * @param entries by the timer's name
 * @param ticket above that of any earlier read, if a timer is ordered
 */
public record Read(long now, long ticket, Map<String, StoredEntry> entries) {

    /** Carries a read to the caller and back, so that the call needs no second one once its calendar is there. */
    @SuppressWarnings("serial") // It never leaves the starter.
    static final class NeedsCalendar extends CalendarNeededException {

        final Read read;

        NeedsCalendar(String hours, Read read) {
            super(hours);
            this.read = read;
        }
    }
}
