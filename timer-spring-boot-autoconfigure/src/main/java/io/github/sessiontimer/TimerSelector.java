package io.github.sessiontimer;

import java.util.Set;

/**
 * For a listener's bean whose timers are known only at run time. Its {@code @EventListener} methods for {@link
 * SessionTimeoutEvent} hear only these timers, as if each were named in an {@link OnSessionTimeout}, and the instance
 * claims no others for them.
 */
public interface TimerSelector {

    /** Returns names of declared timers, which may be none. It is asked at start-up. */
    Set<String> timers();
}
