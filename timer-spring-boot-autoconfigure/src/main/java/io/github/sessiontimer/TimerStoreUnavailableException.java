package io.github.sessiontimer;

import org.jspecify.annotations.Nullable;

/** Redis could not be reached, did not answer in time, or cannot take the call now. Trying again later may work. */
public class TimerStoreUnavailableException extends SessionTimerException {

    private static final long serialVersionUID = 1L;

    private final boolean mayHaveHappened;

    /** Creates an exception that says whether the write may have happened. */
    public TimerStoreUnavailableException(String message, boolean mayHaveHappened, @Nullable Throwable cause) {
        super(message, cause);
        this.mayHaveHappened = mayHaveHappened;
    }

    /**
     * Returns true if the write may have taken effect, and false if it certainly has not. Either way it will not take
     * effect from now on, so it cannot overtake a later call.
     */
    public boolean mayHaveHappened() {
        return mayHaveHappened;
    }
}
