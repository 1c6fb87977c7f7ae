package io.github.sessiontimer.internal.store.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Turns;
import io.github.sessiontimer.internal.store.search.LanePlace;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One timer's lanes. The groups of a lane take turns in the order of their names. */
final class Lanes {

    /** As in Redis: by bytes, with a name after those that it begins. */
    private static final Comparator<String> BY_NAME = Comparator.comparing(Lanes::terminated, Arrays::compareUnsigned);

    /** What one group has in one lane. */
    record Part(String group, NavigableSet<TimerSearch.Position> waiting) {}

    private final Map<String, NavigableMap<String, Part>> lanes = new HashMap<>();

    /** The group that had the last turn. */
    String lastTurn = Turns.NO_GROUP;

    /** Moves a session's head. Either place may be null. */
    void move(String sessionId, @Nullable LanePlace from, @Nullable LanePlace to) {
        if (from != null) {
            partAt(from).waiting().remove(new TimerSearch.Position(from.time(), from.ticket(), sessionId));
            lane(from.lane())
                    .computeIfPresent(
                            from.group(), (group, part) -> part.waiting().isEmpty() ? null : part);
        }
        if (to != null) {
            partAt(to).waiting().add(new TimerSearch.Position(to.time(), to.ticket(), sessionId));
        }
    }

    /**
     * Returns a part of each lane that this instance claims from, the earliest first. It is that of the next group that
     * has something due there, or else the lane's earliest.
     */
    List<Part> next(WatchedTimer watched, boolean withSuspects, Predicate<String> accepts, long now) {
        if (lanes.values().stream().allMatch(Map::isEmpty)) {
            lastTurn = Turns.NO_GROUP;
            return List.of();
        }
        return watched.storedStages().stream()
                .flatMap(stage -> withSuspects ? Stream.of(stage, stage + LanePlace.SUSPECTS) : Stream.of(stage))
                .flatMap(name -> nextIn(lane(name), accepts, now).stream())
                .sorted(Comparator.comparing(part -> part.waiting().first()))
                .toList();
    }

    private Optional<Part> nextIn(NavigableMap<String, Part> lane, Predicate<String> accepts, long now) {
        List<Part> accepted = Stream.concat(
                        lane.tailMap(lastTurn, false).values().stream(), lane.headMap(lastTurn, true).values().stream())
                .filter(part -> accepts.test(part.group()))
                .toList();
        return accepted.stream()
                .min(Comparator.comparingLong(part -> Math.max(now, TimerTable.firstTime(part.waiting()))));
    }

    private Part partAt(LanePlace place) {
        return lane(place.lane()).computeIfAbsent(place.group(), group -> new Part(group, new TreeSet<>()));
    }

    private NavigableMap<String, Part> lane(String name) {
        return lanes.computeIfAbsent(name, unused -> new TreeMap<>(BY_NAME));
    }

    private static byte[] terminated(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        return ByteBuffer.allocate(bytes.length + 1).put(bytes).put((byte) 0xFF).array();
    }
}
