package io.github.sessiontimer.internal.store.redis.write;

import io.github.sessiontimer.TimerStoreUnavailableException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the calls that wait for Redis, over all shards, so that an outage cannot fill the heap. */
public final class WaitingCallLimit {

    private static final int MAX_CALLS = 100_000;
    private static final long MAX_BYTES = 64L << 20;

    /** One word holds both counts, the calls in its upper half, so that a call costs one atomic step each way. */
    private final AtomicLong held = new AtomicLong();

    /** Returns false, having taken nothing, if the call does not fit. */
    boolean admit(Call call) {
        long share = shareOf(call);
        long total = held.addAndGet(share);
        if (total >>> 32 <= MAX_CALLS && (total & 0xFFFF_FFFFL) <= MAX_BYTES) {
            return true;
        }
        held.addAndGet(-share);
        return false;
    }

    void release(List<Call> calls) {
        long share = 0;
        for (Call call : calls) {
            for (Call each : call.withFollowers()) {
                share += shareOf(each);
            }
        }
        held.addAndGet(-share);
    }

    static TimerStoreUnavailableException full() {
        return new TimerStoreUnavailableException(
                "Too many calls are waiting for Redis: the limit is 100,000 calls and 64 MiB.", false, null);
    }

    private static long shareOf(Call call) {
        return (1L << 32) + call.bytes;
    }
}
