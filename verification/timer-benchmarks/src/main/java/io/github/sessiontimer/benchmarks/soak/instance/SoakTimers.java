package io.github.sessiontimer.benchmarks.soak.instance;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The timers that the instances declare. */
public final class SoakTimers {

    /** No stages. */
    static final String DEFAULT = "default";

    /** No stages, payloads, numbers or pauses, so it takes the paths for plain timers. */
    static final String PLAIN = "plain";

    /** Two stages. A desk runs it while the customer is silent. */
    static final String CUSTOMER_IDLE = "customer-idle";

    /** No stages. A desk runs it while the agent is silent. */
    static final String AGENT_REPLY = "agent-reply";

    /** Its handler never fails, and its backoff is long, so it shows when a shutdown is taken for a failure. */
    static final String LONG_JOB = "long-job";

    static final List<String> ALL = List.of(DEFAULT, PLAIN, CUSTOMER_IDLE, AGENT_REPLY, LONG_JOB);

    /** Finds a session's id, which is its instance, its number and its {@link HandlerBehavior}. */
    public static final Pattern SESSION_ID = Pattern.compile("i\\d+-\\d+-[A-Z]+");

    static final String FIRST_STAGE = "warn";
    static final String SECOND_STAGE = "close";
    static final Duration SECOND_STAGE_AFTER = Duration.ofMillis(300);

    public static final Duration LONGEST_TIMEOUT = Duration.ofSeconds(2);
    public static final Map<String, Duration> SECOND_STAGES = Map.of(CUSTOMER_IDLE, SECOND_STAGE_AFTER);

    /** Each start gives its own timeout, which is the time until the first stage. */
    static final Map<String, String> PROPERTIES = Map.of(
            "session-timer.timers.customer-idle.stages[0].name", FIRST_STAGE,
            "session-timer.timers.customer-idle.stages[0].after", "1s",
            "session-timer.timers.customer-idle.stages[1].name", SECOND_STAGE,
            "session-timer.timers.customer-idle.stages[1].after", SECOND_STAGE_AFTER.toMillis() + "ms",
            "session-timer.timers.customer-idle.keep-history", "3s",
            "session-timer.timers.plain.timeout", "1s",
            "session-timer.timers.agent-reply.timeout", "1s",
            "session-timer.timers.long-job.retry.backoff", "1m",
            "session-timer.retry.backoff", "100ms",
            "session-timer.remember", "30s");

    private SoakTimers() {}
}
