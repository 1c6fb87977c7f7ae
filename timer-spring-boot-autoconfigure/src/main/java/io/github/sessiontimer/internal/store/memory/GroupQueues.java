package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.search.QueuePlace;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queues of one timer's groups, and the rotation in which those that have something due take turns. */
final class GroupQueues {

    private static final int MAX_JOINING = 100;

    private record Queue(NavigableSet<TimerSearch.Position> retrying, NavigableSet<TimerSearch.Position> pending) {}

    private final Map<String, Queue> queues = new HashMap<>();

    /** {@link Turns#NO_GROUP} stands for all that is in no queue. */
    private final Set<String> rotation = new LinkedHashSet<>();

    /** The other groups, each with the earliest time of its queue. A position's id is the group. */
    private final NavigableSet<TimerSearch.Position> upcoming = new TreeSet<>();

    /** Moves a session's head. Either place may be null. */
    void move(String sessionId, @Nullable QueuePlace from, @Nullable QueuePlace to, long now) {
        if (from == null && to == null) {
            return;
        }
        List<String> groups = Stream.of(from, to)
                .filter(Objects::nonNull)
                .map(QueuePlace::group)
                .distinct()
                .toList();
        groups.forEach(group -> upcoming.remove(placeOf(group)));
        if (from != null) {
            of(from.group(), from.retry()).remove(new TimerSearch.Position(from.time(), 0, sessionId));
        }
        if (to != null) {
            queues.putIfAbsent(to.group(), new Queue(new TreeSet<>(), new TreeSet<>()));
            of(to.group(), to.retry()).add(new TimerSearch.Position(to.time(), 0, sessionId));
        }
        for (String group : groups) {
            if (!rotation.contains(group) || earliest(group) > now) {
                leaveRotation(group);
            }
        }
    }

    NavigableSet<TimerSearch.Position> of(String group, boolean retrying) {
        Queue queue = queues.get(group);
        return queue == null ? new TreeSet<>() : retrying ? queue.retrying() : queue.pending();
    }

    Set<String> groups() {
        return queues.keySet();
    }

    long earliest(String group) {
        return Math.min(TimerTable.firstTime(of(group, true)), TimerTable.firstTime(of(group, false)));
    }

    Set<String> rotation() {
        return rotation;
    }

    /** Returns when the next group that is not in the rotation has something due. */
    long nextJoinAt() {
        return TimerTable.firstTime(upcoming);
    }

    /** Lets the groups whose time has come join at the back. */
    void join(long now) {
        for (int i = 0; i < MAX_JOINING && nextJoinAt() <= now; i++) {
            rotation.add(Objects.requireNonNull(upcoming.pollFirst()).sessionId());
        }
    }

    void moveToBack(String group) {
        if (rotation.remove(group)) {
            rotation.add(group);
        }
    }

    void leaveRotation(String group) {
        rotation.remove(group);
        if (earliest(group) == Poll.NEVER) {
            queues.remove(group);
        } else {
            upcoming.add(placeOf(group));
        }
    }

    private TimerSearch.Position placeOf(String group) {
        return new TimerSearch.Position(earliest(group), 0, group);
    }
}
