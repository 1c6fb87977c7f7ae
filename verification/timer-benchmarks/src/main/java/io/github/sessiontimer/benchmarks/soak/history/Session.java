package io.github.sessiontimer.benchmarks.soak.history;

import java.util.List;

/**
 * All that happened to one session id: its calls in order, and its handler runs in any order.
 *
 * @param id begins with the name of the instance that makes its calls, and a hyphen
 */
public record Session(String id, List<TimerCall> calls, List<HandlerRun> runs) {

    /** Whether it is of the group that is suspended now and then, and then has more due than its workers can take. */
    public boolean isNoisy() {
        return id.endsWith("-NOISY");
    }

    public String caller() {
        return id.substring(0, id.indexOf('-'));
    }
}
