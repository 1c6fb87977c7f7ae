package io.github.sessiontimer.internal.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerPage;
import io.github.sessiontimer.TimerQuery;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lists paused timers by when they were paused. Redis keeps them by the time that is left, so a page reads them all. */
record LongestPaused(SessionTimerAdmin admin) {

    /** Bounds the work that one request gives Redis. */
    private static final int MAX_READ = 100_000;

    private static final Comparator<Place> ORDER =
            Comparator.comparing(Place::since).thenComparing(Place::sessionId);

    /** The query selects paused timers, and has no cursor of its own. */
    TimerPage list(TimerQuery query, @Nullable String cursor) {
        Place after = cursor == null ? new Place(Instant.MIN, "") : Place.decode(cursor);
        refuseTooMany(admin.count(query));
        TreeMap<Place, TimerEntry> longest = new TreeMap<>(ORDER);
        Optional<TimerQuery> unread = Optional.of(query.limit(TimerQuery.MAX_LIMIT));
        while (unread.isPresent()) {
            TimerPage page = admin.list(unread.get());
            for (TimerEntry entry : page.entries()) {
                Place place = new Place(entry.since().orElseThrow(), entry.sessionId());
                if (ORDER.compare(place, after) > 0) {
                    longest.put(place, entry);
                }
                // One more than the page holds tells whether another page follows.
                if (longest.size() > query.getLimit() + 1) {
                    longest.pollLastEntry();
                }
            }
            unread = page.next().map(unread.get()::after);
        }
        if (longest.size() <= query.getLimit()) {
            return new TimerPage(List.copyOf(longest.values()), Optional.empty());
        }
        longest.pollLastEntry();
        return new TimerPage(
                List.copyOf(longest.values()), Optional.of(longest.lastKey().encode()));
    }

    private static void refuseTooMany(long count) {
        if (count > MAX_READ) {
            throw new IllegalArgumentException(count + " timers are paused, and at most " + MAX_READ
                    + " can be sorted by how long. Narrow the list to a group.");
        }
    }

    private record Place(Instant since, String sessionId) {

        String encode() {
            return Base64.getUrlEncoder().withoutPadding().encodeToString((since + " " + sessionId).getBytes(UTF_8));
        }

        static Place decode(String cursor) {
            try {
                String[] parts = new String(Base64.getUrlDecoder().decode(cursor), UTF_8).split(" ", 2);
                return new Place(Instant.parse(parts[0]), parts[1]);
            } catch (IllegalArgumentException | DateTimeParseException | IndexOutOfBoundsException e) {
                throw new IllegalArgumentException(
                        "The cursor is damaged, or belongs to another list. Pass the 'next' of a page with the same"
                                + " order, or no cursor for the first page.",
                        e);
            }
        }
    }
}
