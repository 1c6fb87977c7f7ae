package io.github.sessiontimer.benchmarks.soak.history;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** Everything that the processes of one run recorded. The faults are in order, and do not overlap. */
public record History(Collection<Session> sessions, List<Fault> faults) {

    public static final long NEVER = Long.MAX_VALUE;

    /** Reads every {@link Journal} in the directory. */
    public static History read(Path directory) throws IOException {
        return new HistoryReader().read(directory);
    }
}
