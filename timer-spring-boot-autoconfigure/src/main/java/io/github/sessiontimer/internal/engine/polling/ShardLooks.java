package io.github.sessiontimer.internal.engine.polling;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.engine.state.EngineContext;
import io.github.sessiontimer.internal.engine.state.TimerQueue;
import io.github.sessiontimer.internal.engine.state.TimerShard;
import io.github.sessiontimer.internal.store.poll.HintListener;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Finds out when each timer next needs a poll, and tells the {@link PollSchedule}.
 *
 * <p>Hints from the store do that at once, but may be lost. So each shard also gets one <em>look</em> every poll
 * interval: a single call that reads the next deadline of all timers, and claims nothing. The shards take turns, evenly
 * spread over the interval, and each has at most one look in flight. With very many timers and shards, a round
 * takes longer than the interval.
 */
public final class ShardLooks implements HintListener {

    /** How soon a shard that could not be reached is tried again. */
    private static final long OUTAGE_PAUSE = TimeUnit.MILLISECONDS.toNanos(200);

    /** What a round of looks takes at least for each timer and shard, so that looks leave Redis time for the rest. */
    private static final long MIN_TIME_PER_TIMER_SHARD = TimeUnit.SECONDS.toNanos(1) / 2048;

    /** Looks that cover more than this together wait for each other, or the last would outlast the command timeout. */
    private static final int MAX_TIMER_SHARDS_IN_FLIGHT = 1024;

    private final EngineContext context;
    private final Map<String, TimerQueue> queuesByTimer;
    private final Map<String, TimerQueue> queuesByStoredName = new HashMap<>();
    private final List<WatchedTimer> timers;
    private final int shards;
    private final long pollInterval;
    private final long roundTime;

    // Guarded by the engine's lock.
    private final Set<Integer> wanted = new LinkedHashSet<>();
    private final Set<Integer> inFlight = new HashSet<>();
    private final Map<Integer, Long> retryTimes = new LinkedHashMap<>();
    private final long[] answerTimes;
    private int nextRoutineShard;
    private long nextRoutineAt;

    public ShardLooks(EngineContext context, Map<String, TimerQueue> queuesByTimer) {
        this.context = context;
        this.queuesByTimer = queuesByTimer;
        queuesByTimer.values().forEach(queue -> queuesByStoredName.put(queue.timer.storedAs(), queue));
        this.timers = queuesByTimer.values().stream()
                .map(queue -> new WatchedTimer(queue.timer, queue.stages))
                .toList();
        this.shards = context.store().shards();
        this.pollInterval = context.settings().pollInterval().toNanos();
        this.roundTime = Math.max(pollInterval, MIN_TIME_PER_TIMER_SHARD * timers.size() * shards);
        this.answerTimes = new long[shards];
        Arrays.fill(answerTimes, context.now());
        this.nextRoutineAt = context.now() + routineGap();
        wantAll();
    }

    @Override
    public void dueIn(String timer, int shard, long micros) {
        TimerQueue queue = queuesByStoredName.get(timer);
        if (queue != null && queue.isListenedTo() && shard < shards) {
            long now = context.now();
            context.locked(() -> context.schedule().expect(queue.shards.get(shard), now, micros));
        }
    }

    @Override
    public void missedHints() {
        context.locked(this::wantAll);
        context.alarm().ring();
    }

    /** Has a shard that could not be reached looked at before its turn. Called with the engine's lock held. */
    void retrySoon(int shard) {
        retryTimes.putIfAbsent(shard, context.now() + OUTAGE_PAUSE);
    }

    /** Called with the engine's lock held. */
    public boolean isIdle() {
        return wanted.isEmpty() && inFlight.isEmpty();
    }

    /** Sends the looks whose time has come, and returns how many nanoseconds after {@code now} the next one has. */
    public long turn(long now) {
        List<Integer> toSend = new ArrayList<>();
        long sleep = context.locked(() -> {
            long untilNext = Math.min(wantRoutineLooks(now), wantRetries(now));
            for (Iterator<Integer> each = wanted.iterator(); each.hasNext() && hasRoomForLook(); ) {
                Integer shard = each.next();
                if (inFlight.add(shard)) {
                    each.remove();
                    toSend.add(shard);
                }
            }
            return untilNext;
        });
        for (int shard : toSend) {
            context.callStore(
                    () -> context.store().lookAhead(shard, timers),
                    spans -> context.locked(() -> answered(shard, spans, now)),
                    failure -> failed(shard, failure));
        }
        return sleep;
    }

    private boolean hasRoomForLook() {
        return inFlight.size() * timers.size() < MAX_TIMER_SHARDS_IN_FLIGHT;
    }

    private void wantAll() {
        IntStream.range(0, shards).forEach(wanted::add);
    }

    private long routineGap() {
        return Math.max(1, roundTime / shards);
    }

    private long wantRoutineLooks(long now) {
        if (now - nextRoutineAt >= roundTime) {
            // A whole round was missed, as after a freeze. One look at each shard makes up for all of them.
            wantAll();
            nextRoutineAt = now + routineGap();
        }
        for (; nextRoutineAt - now <= 0; nextRoutineAt += routineGap()) {
            if (!inFlight.contains(nextRoutineShard)) {
                wanted.add(nextRoutineShard);
            }
            nextRoutineShard = (nextRoutineShard + 1) % shards;
        }
        return nextRoutineAt - now;
    }

    /** All retries wait equally long, so the map's order is also the order of their times. */
    private long wantRetries(long now) {
        for (var each = retryTimes.entrySet().iterator(); each.hasNext(); ) {
            Map.Entry<Integer, Long> retry = each.next();
            if (retry.getValue() - now > 0) {
                return retry.getValue() - now;
            }
            wanted.add(retry.getKey());
            each.remove();
        }
        return Long.MAX_VALUE;
    }

    private void answered(int shard, List<Long> spans, long sentAt) {
        long now = context.now();
        long previousAnswerAt = answerTimes[shard];
        answerTimes[shard] = now;
        inFlight.remove(shard);
        TimerShard longestUnpolled = null;
        Iterator<Long> eachSpan = spans.iterator();
        for (TimerQueue queue : queuesByTimer.values()) {
            TimerShard timerShard = queue.shards.get(shard);
            long span = eachSpan.next();
            context.schedule().endHold(timerShard);
            if (span != Poll.NEVER) {
                context.schedule().expect(timerShard, sentAt, span);
            }
            if (!timerShard.lastPollFailed && timerShard.pollsInFlight == 0) {
                timerShard.answeredAt = now;
            }
            // Time in which the store did not answer is an outage, and no neglect.
            boolean neglected = span == 0 && queue.heldBackAt - previousAnswerAt < 0;
            long neglectedBefore = timerShard.neglectedFor;
            timerShard.neglectedFor = neglected ? neglectedBefore + Math.min(now - previousAnswerAt, pollInterval) : 0;
            if (span == 0
                    && !neglected
                    && (longestUnpolled == null || timerShard.polledAt - longestUnpolled.polledAt < 0)) {
                longestUnpolled = timerShard;
            }
        }
        // While the workers are busy, timers get no polls to claim with. They take turns at one that only sweeps.
        if (longestUnpolled != null && longestUnpolled.polledAt - previousAnswerAt < 0) {
            context.schedule().pollSoon(longestUnpolled);
        }
    }

    private void failed(int shard, Throwable failure) {
        context.locked(() -> {
            inFlight.remove(shard);
            queuesByTimer.values().forEach(queue -> queue.shards.get(shard).neglectedFor = 0);
            if (failure instanceof TimerStoreUnavailableException) {
                retrySoon(shard);
            }
        });
        queuesByTimer.keySet().forEach(context.observer()::storeFailed);
        context.failures().storeFailed("Cannot read the timers' next deadlines on a shard.", failure);
    }
}
