package io.github.sessiontimer.internal.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.ToIntBiFunction;

/** How groups share an instance's workers. Timers share them by the same rule. */
public final class Turns {

    /** The name under which the timers without a group count as one group. No group is called so. */
    public static final String NO_GROUP = "";

    /** Quick handlers bring room for many. Reading a few timeouts of each group then costs less than one of many groups. */
    private static final int MAX_SHARES = 16;

    private Turns() {}

    /** Returns how many of so many workers are kept for whoever holds none. */
    public static int kept(int workers, boolean shared) {
        return shared && workers > 1 ? 1 : 0;
    }

    /** Returns whether whoever holds so many workers may have one of those that are free. */
    public static boolean mayTake(int held, int free, int kept) {
        return free > (held == 0 ? 0 : kept);
    }

    /**
     * Shares room between groups: it goes to those that hold the fewest workers, and among them in the order given.
     *
     * @param take claims up to so many of a group's timeouts, and returns how many it has
     */
    public static void share(
            List<String> groups,
            Map<String, Integer> running,
            IntSupplier room,
            ToIntBiFunction<String, Integer> take) {
        List<String> left = new ArrayList<>(groups);
        Map<String, Integer> held = new HashMap<>(running);
        while (!left.isEmpty() && room.getAsInt() > 0) {
            int[] levels = left.stream()
                    .mapToInt(group -> held.getOrDefault(group, 0))
                    .distinct()
                    .sorted()
                    .toArray();
            List<String> takers = left.stream()
                    .filter(group -> held.getOrDefault(group, 0) == levels[0])
                    .toList();
            int lead = levels.length > 1 ? levels[1] - levels[0] : Integer.MAX_VALUE;
            int share = Math.min(lead, Math.max(1, room.getAsInt() / Math.min(takers.size(), MAX_SHARES)));
            for (int i = 0; i < takers.size() && room.getAsInt() > 0; i++) {
                int taken = take.applyAsInt(takers.get(i), share);
                held.merge(takers.get(i), taken, Integer::sum);
                if (taken < share) {
                    left.remove(takers.get(i));
                }
            }
        }
    }
}
