package io.github.sessiontimer.benchmarks.subject;

/** The calls that only Session Timer has. Each blocks, and one that names a session returns whether it took effect. */
public interface Controls {

    /** Holds deliveries back until {@link #resumeDelivery}. */
    void suspendDelivery();

    void resumeDelivery();

    boolean pause(String sessionId);

    boolean resume(String sessionId);

    /** Gives the timer {@link Timers#LONG_TIMEOUT} from now. */
    boolean reschedule(String sessionId);
}
