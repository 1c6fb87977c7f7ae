package io.github.sessiontimer.internal.store.poll;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How much of each group one poll may claim. {@link Turns#NO_GROUP} names the timers that have none.
 *
 * @param usual the room of a group that is not named
 * @param running how many of the instance's workers each group will hold while these claims begin
 */
public record GroupRooms(int usual, Map<String, Integer> named, Map<String, Integer> running) {

    public static final GroupRooms UNLIMITED = new GroupRooms(Poll.MAX_BATCH, Map.of(), Map.of());

    public int of(String group) {
        return named.getOrDefault(group, usual);
    }

    /** Returns the same rooms, for groups that take turns however many workers they hold. */
    public GroupRooms inPlainTurns() {
        return new GroupRooms(usual, named, Map.of());
    }

    public Set<String> withoutRoom() {
        return named.keySet().stream().filter(group -> of(group) == 0).collect(Collectors.toSet());
    }

    /** Returns how many groups a poll may have to look past, at most, to find those that come first. */
    public int namedGroups() {
        return Math.max(named.size(), running.size());
    }
}
