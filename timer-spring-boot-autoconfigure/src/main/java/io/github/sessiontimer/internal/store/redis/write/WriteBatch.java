package io.github.sessiontimer.internal.store.redis.write;

import java.util.List;

/** Calls that travel in one script call, oldest first. Its mutable state is guarded by its lane's lock. */
final class WriteBatch {

    final List<Call> calls;
    final String epoch;
    final long sentAt = System.nanoTime();

    /** How many calls at the front have already been failed, while the batch was still on its way. */
    private int givenUp;

    WriteBatch(List<Call> calls, String epoch) {
        this.calls = calls;
        this.epoch = epoch;
    }

    /** Returns the calls whose callers still wait, which are the last ones. */
    List<Call> awaited() {
        return calls.subList(givenUp, calls.size());
    }

    /** Stops waiting for the calls that were accepted by this time, and returns them. */
    List<Call> giveUpAcceptedBy(long nanoTime) {
        int from = givenUp;
        while (givenUp < calls.size() && nanoTime - calls.get(givenUp).acceptedAt >= 0) {
            givenUp++;
        }
        return calls.subList(from, givenUp);
    }
}
