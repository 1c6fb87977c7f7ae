package io.github.sessiontimer.benchmarks.soak.history;

/**
 * The two timers whose stages count from the start and repeat. Their occurrences are numbered from 1 through both
 * stages, and that number is the {@link HandlerRun#stage}.
 */
public final class Sla {
    public static final String IN_ALL_TIME = "sla";
    /** Its calendar is open for the first {@link #OPEN} of each {@link #PERIOD} since the epoch. */
    public static final String IN_OPEN_TIME = "sla-in-hours";

    public static final long PERIOD = 4_000_000;
    public static final long OPEN = 3_000_000;

    public static final long REMIND_AFTER = 400_000;
    public static final long BREACH_AFTER = 1_200_000;
    public static final long EVERY = 300_000;
    /** As many as fit before the breach. */
    public static final int REMINDERS = 3;

    public static final int BREACHES = 3;
    public static final int LAST = REMINDERS + BREACHES;

    private Sla() {}

    public static boolean is(String timer) {
        return timer.equals(IN_ALL_TIME) || timer.equals(IN_OPEN_TIME);
    }

    /** The time that has been used when this occurrence is due. */
    public static long usedAt(int number) {
        return number <= REMINDERS
                ? REMIND_AFTER + (number - 1) * EVERY
                : BREACH_AFTER + (number - REMINDERS - 1) * EVERY;
    }
}
