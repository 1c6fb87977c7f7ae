package io.github.sessiontimer.benchmarks.soak.instance;

import java.util.Optional;

/**
 * What an instance prints ten times a second. It only paces the run; the verdict comes from the journals.
 *
 * @param timers how many it has started so far
 * @param busy whether it has had a session or a handler under way since its last report
 * @param troubled whether a call has failed or been slow since then, or a delivery has been late
 */
public record InstanceStatus(long timers, boolean busy, boolean troubled) {

    private static final String PREFIX = "progress ";

    public static Optional<InstanceStatus> parse(String line) {
        if (!line.startsWith(PREFIX)) {
            return Optional.empty();
        }
        String[] field = line.split(" ", -1);
        return Optional.of(new InstanceStatus(
                Long.parseLong(field[1]), Boolean.parseBoolean(field[2]), Boolean.parseBoolean(field[3])));
    }

    String line() {
        return PREFIX + timers + " " + busy + " " + troubled;
    }
}
