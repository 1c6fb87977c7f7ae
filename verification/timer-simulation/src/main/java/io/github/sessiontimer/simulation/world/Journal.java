package io.github.sessiontimer.simulation.world;

import io.github.sessiontimer.simulation.check.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What has happened in a run: its digest, its counts, its first failure, and in words the story of one session. */
@SuppressWarnings("EnumOrdinal") // The counts are never stored.
public final class Journal {

    /** What a run has done, in numbers. */
    public enum Count {
        TIMERS,
        CALLS,
        POLLS,
        HANDLERS,
        FAULTS
    }

    private final Scheduler scheduler;
    private final String watched;
    private final List<String> story = new ArrayList<>();
    private final long[] counts = new long[Count.values().length];
    private long digest;
    private String subject;
    private Throwable failure;
    private String failedSession;

    Journal(Scheduler scheduler, String watched) {
        this.scheduler = scheduler;
        this.watched = watched;
    }

    /** Names the session that the next checks are about, or null. Returns whether its story is wanted. */
    public boolean about(String session) {
        subject = session;
        return watches(session);
    }

    /** Returns whether the story of this session is wanted, or that of the polls of this timer. */
    boolean watches(String name) {
        return watched != null && watched.equals(name);
    }

    /** Adds a line to the story, if one is wanted. */
    public void tell(String line) {
        if (watched != null) {
            story.add(String.format(Locale.ROOT, "%11s  %s", Times.seconds(scheduler.now()), line));
        }
    }

    public void count(Count count) {
        counts[count.ordinal()]++;
    }

    /** Adds something that has just happened to the digest. */
    public void digest(long what) {
        digest = (Long.rotateLeft(digest, 23) ^ what ^ (scheduler.now() << 20)) * 0x9E3779B97F4A7C15L;
    }

    /** The library catches what a store or a handler throws, so a failure has to be noted on its way out. */
    public void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
            failedSession = subject;
            tell("BROKEN: " + cause.getMessage());
        }
    }

    public Throwable failure() {
        return failure;
    }

    public String failedSession() {
        return failedSession;
    }

    public List<String> story() {
        return story;
    }

    public long digest() {
        return digest;
    }

    public long countOf(Count count) {
        return counts[count.ordinal()];
    }
}
