package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import java.time.Duration;
import java.util.HashMap;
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

    /** It has few workers, at which its groups take turns. */
    static final String SHARED = "shared";

    static final List<String> ALL =
            List.of(DEFAULT, PLAIN, CUSTOMER_IDLE, AGENT_REPLY, LONG_JOB, SHARED, Sla.IN_ALL_TIME, Sla.IN_OPEN_TIME);

    /** The timer server delivers these too, so each timeout goes to whoever claims it. */
    public static final List<String> WITH_WEBHOOKS = List.of(DEFAULT, AGENT_REPLY, Sla.IN_ALL_TIME);

    static final String NOISY_GROUP = "noisy";

    private static final String BREACH = "breach";

    /** Finds a session's id, which is its instance, its number and its {@link HandlerBehavior}. */
    public static final Pattern SESSION_ID = Pattern.compile("i\\d+-\\d+-[A-Z]+");

    static final String FIRST_STAGE = "warn";
    static final String SECOND_STAGE = "close";
    static final Duration SECOND_STAGE_AFTER = Duration.ofMillis(300);

    public static final Duration LONGEST_TIMEOUT = Duration.ofSeconds(2);
    public static final Map<String, Duration> SECOND_STAGES = Map.of(CUSTOMER_IDLE, SECOND_STAGE_AFTER);

    /** Each start gives its own timeout, which is the time until the first stage. */
    private static final Map<String, String> PROPERTIES = Map.of(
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

    /** What the instances and the timer server both declare. */
    public static Map<String, String> common() {
        Map<String, String> all = new HashMap<>(PROPERTIES);
        all.put("session-timer.namespace", "soak");
        all.put("session-timer.workers", "64");
        all.put("session-timer.timers.shared.concurrency", "3");
        all.putAll(sla(Sla.IN_ALL_TIME));
        return all;
    }

    /** Only code can make a calendar that closes for a second, so the server does not have that timer. */
    static Map<String, String> ofAnInstance() {
        Map<String, String> all = common();
        all.putAll(sla(Sla.IN_OPEN_TIME));
        all.put("session-timer.timers." + Sla.IN_OPEN_TIME + ".hours", "flickering");
        return all;
    }

    /** Returns the {@link HandlerRun#stage} of an event. */
    static int numberOf(String timer, String stage, int occurrence) {
        if (Sla.is(timer)) {
            return stage.equals(BREACH) ? Sla.REMINDERS + occurrence : occurrence;
        }
        return stage.equals(SECOND_STAGE) ? 2 : 1;
    }

    private static Map<String, String> sla(String name) {
        String timer = "session-timer.timers." + name;
        return Map.of(
                timer + ".stages-from",
                "start",
                timer + ".stages[0].name",
                "remind",
                timer + ".stages[0].after",
                Sla.REMIND_AFTER / 1000 + "ms",
                timer + ".stages[0].every",
                Sla.EVERY / 1000 + "ms",
                timer + ".stages[1].name",
                BREACH,
                timer + ".stages[1].after",
                Sla.BREACH_AFTER / 1000 + "ms",
                timer + ".stages[1].every",
                Sla.EVERY / 1000 + "ms",
                timer + ".stages[1].times",
                Integer.toString(Sla.BREACHES));
    }
}
