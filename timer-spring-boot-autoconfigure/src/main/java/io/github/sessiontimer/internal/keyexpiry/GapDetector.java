package io.github.sessiontimer.internal.keyexpiry;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.KeyExpiryGapEvent;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.github.sessiontimer.internal.store.redis.RedisAccess;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Script;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Records in Redis up to when one timer's expiries have been heard by some instance, and reports the gaps in which none
 * listened. See lua/commands/heartbeat.lua.
 */
final class GapDetector {

    private static final Log log = LogFactory.getLog(KeyExpiries.class);

    private static final Script HEARTBEAT = Script.load(KeyExpiries.LUA, "heartbeat");
    private static final long RETRY_PAUSE = TimeUnit.SECONDS.toNanos(3);

    private final RedisAccess redis;
    private final String timer;
    private final List<String> key;
    private final EngineLifecycle lifecycle;
    private final Executor reporter;
    private final String instance = UUID.randomUUID().toString();

    /**
     * The last value seen of the stored time. It takes that value's place if Redis loses its data, so that such a
     * restart is found as a gap too.
     */
    private long lastHeardUntil;

    private CompletableFuture<?> report = CompletableFuture.completedFuture(null);
    private volatile long reportedUntil;
    private volatile long nextReportAt = System.nanoTime();

    GapDetector(RedisAccess redis, TimerDefinition timer, EngineLifecycle lifecycle, Executor reporter) {
        this.redis = redis;
        this.timer = timer.name();
        this.key = List.of(redis.keyIn(0, timer.storedAs() + ":heard"));
        this.lifecycle = lifecycle;
        this.reporter = reporter;
    }

    /**
     * Records the interval in which this instance has stored every expiry, and has a gap reported if there is one.
     * Blocks, and returns Redis's time.
     */
    long heartbeat(long from, long to, boolean leaving) {
        long acknowledged = reportedUntil;
        Predicate<KeyExpiryGapEvent> listeners = lifecycle.gapListeners().orElse(null);
        int canReport = listeners == null ? 0 : 1;
        List<byte[]> arguments = Stream.of(leaving ? "" : instance, from, to, lastHeardUntil, acknowledged, canReport)
                .map(argument -> argument.toString().getBytes(UTF_8))
                .toList();
        Reply reply = redis.run(HEARTBEAT, key, arguments).join();
        lastHeardUntil = reply.number(1);
        if (reply.number(3) > 0) {
            log.warn(("Keys that expired from %s to %s may have caused no timeout of the timer '%s', as nobody heard"
                            + " them.")
                    .formatted(Micros.toInstant(reply.number(2)), Micros.toInstant(reply.number(3)), timer));
        }
        long gapFrom = reply.number(4);
        long gapTo = reply.number(5);
        boolean free = report.isDone() && reportedUntil == acknowledged && System.nanoTime() - nextReportAt >= 0;
        if (gapTo > 0 && listeners != null && free) {
            report = CompletableFuture.runAsync(() -> report(gapFrom, gapTo, listeners), reporter);
        }
        return reply.number(0);
    }

    private void report(long from, long to, Predicate<KeyExpiryGapEvent> listeners) {
        KeyExpiryGapEvent gap =
                new KeyExpiryGapEvent(lifecycle.context(), timer, Micros.toInstant(from), Micros.toInstant(to));
        try {
            if (listeners.test(gap)) {
                reportedUntil = to;
            } else {
                nextReportAt = System.nanoTime() + RETRY_PAUSE;
            }
        } catch (RuntimeException | Error e) {
            nextReportAt = System.nanoTime() + RETRY_PAUSE;
            log.error("A listener failed, and is told again: " + gap, e);
        }
    }
}
