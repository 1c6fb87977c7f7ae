package io.github.sessiontimer.internal.store.redis.search;

import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.github.sessiontimer.internal.store.redis.script.RequestJson;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Brings indexes into line with the timers after the first release has changed those. commands/mend.lua does that in
 * small steps, and keeps its progress in Redis, so that all instances work on one pass.
 */
public final class IndexMender {

    private static final Log log = LogFactory.getLog(IndexMender.class);

    /** Between two steps in the background, on this instance and also over all instances. */
    private static final Duration PAUSE = Duration.ofMillis(10);

    /** How many steps a list waits for. They cover about 2,000 records and members. */
    private static final int BRIEF_STEPS = 20;

    private final String namespace;
    private final Scheduler scheduler;
    private final Duration callTimeout;
    private final AtomicBoolean warnedOfScan = new AtomicBoolean();

    /** The first is the one being worked on. Guarded by this. */
    private final Set<Index> waiting = new LinkedHashSet<>();

    private record Index(Shard shard, TimerDefinition timer) {}

    public IndexMender(String namespace, Scheduler scheduler, Duration callTimeout) {
        this.namespace = namespace;
        this.scheduler = scheduler;
        this.callTimeout = callTimeout;
    }

    /** Has the index mended in the background. The indexes that wait take turns, a step at a time. */
    public synchronized void mendLater(Shard shard, TimerDefinition timer) {
        if (waiting.add(new Index(shard, timer)) && waiting.size() == 1) {
            scheduler.after(PAUSE, this::stepInBackground);
        }
    }

    /** A failure only ends the work, which the poller's next look at the shard asks for again. */
    private void stepInBackground() {
        Index index;
        synchronized (this) {
            index = waiting.iterator().next();
        }
        var unused = step(index, PAUSE).whenComplete((sound, failure) -> endTurn(index, failure != null || sound));
    }

    private synchronized void endTurn(Index index, boolean done) {
        waiting.remove(index);
        if (!done) {
            waiting.add(index);
        }
        if (!waiting.isEmpty()) {
            scheduler.after(PAUSE, this::stepInBackground);
        }
    }

    /** Mends a small index at once, and brings a large one a little further. The result says whether it is sound. */
    CompletableFuture<Boolean> mendBriefly(Shard shard, TimerDefinition timer) {
        return steps(new Index(shard, timer), BRIEF_STEPS);
    }

    private CompletableFuture<Boolean> steps(Index index, int most) {
        return step(index, Duration.ZERO)
                .thenCompose(sound ->
                        sound || most == 1 ? CompletableFuture.completedFuture(sound) : steps(index, most - 1));
    }

    private CompletableFuture<Boolean> step(Index index, Duration pause) {
        Shard shard = index.shard();
        RequestJson request = new RequestJson()
                .put("token", Integer.toHexString(ThreadLocalRandom.current().nextInt()))
                .put("pause", pause.toNanos() / 1000);
        return scheduler
                .within(
                        callTimeout,
                        shard.runPrepared(() -> shard.invocation(
                                StoreScripts.MEND, Purpose.CHECKS, List.of(index.timer()), request, List.of(), false)))
                .thenApply(reply -> {
                    if (reply.number(2) == 1 && !warnedOfScan.getAndSet(true)) {
                        log.warn("The Redis user may not run HSCAN, so timers of namespace '" + namespace
                                + "' that the starter's"
                                + " first release has paused are missing from lists and from session_timer_paused. They are not lost,"
                                + " and can be resumed. Grant +hscan, and restart one instance.");
                    }
                    return reply.number(1) == 1;
                });
    }
}
