package io.github.sessiontimer.benchmarks.soak.history;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/**
 * Everything that the processes of one run recorded.
 *
 * @param faults in the order in which they began
 * @param servedCalls how many calls the timer server has answered
 */
public record SoakHistory(
        Collection<Session> sessions, List<Fault> faults, List<Suspension> suspensions, long servedCalls) {

    /** Later than any real time, with room to add a duration to it. */
    public static final long NEVER = Long.MAX_VALUE / 4;

    /** Reads every {@link Journal} in the directory. */
    public static SoakHistory read(Path directory) throws IOException {
        return new HistoryReader().read(directory);
    }
}
