package io.github.sessiontimer.benchmarks.subject;

/** How sessions are dealt into groups: in turn, by their numbers. With a count of 0 they have no group. */
public record Groups(String prefix, int count) {

    public static final Groups NONE = new Groups("", 0);

    /** The handlers of groups whose names begin with this hang while {@link Grouping#hang} says so. */
    public static final String HANGING = "hanging";

    public int indexOf(long session) {
        return (int) (session % count);
    }

    public String nameOf(String sessionId) {
        return prefix + "-" + indexOf(SessionIds.number(sessionId));
    }
}
