package io.github.sessiontimer.internal.move;

import io.github.sessiontimer.internal.store.redis.connection.RedisSetupException;
import java.time.Duration;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Finds out whether instances of the old layout are at work. They do not announce themselves, but each sweeps what has
 * expired from the timer {@code default}. So this puts an expired member there, and sees whether it goes.
 */
final class OldInstances {

    private static final Log log = LogFactory.getLog(OldInstances.class);

    static final String PROBED_TIMER = "default";

    private static final Duration INTERVAL = Duration.ofMillis(200);

    private final MoveCalls calls;
    private final Source source;
    private final MoveSettings settings;
    private final long givesUpAt;

    OldInstances(MoveCalls calls, Source source, MoveSettings settings) {
        this.calls = calls;
        this.source = source;
        this.settings = settings;
        this.givesUpAt = System.nanoTime() + settings.patience().toNanos();
    }

    /** Returns once none has been seen for a while, and throws if one stays. */
    void awaitEnd() {
        log.info("Making sure that no old instance of namespace '%s' is at work.".formatted(settings.namespace()));
        Table swept = source.sweptByPollers(PROBED_TIMER);
        calls.probe(swept);
        boolean ended = watch(swept);
        calls.endProbe(swept);
        if (!ended) {
            throw RedisSetupException.failure(
                    "The timers of namespace '%s' have to be moved %s, but an old instance is still at work. Nothing was changed."
                            .formatted(settings.namespace(), calls.route()),
                    "Stop every old instance that uses the namespace, and then start this one. A rolling deploy cannot"
                            + " make this change. See \"Upgrading\" in docs/redis.md.",
                    null);
        }
    }

    private boolean watch(Table swept) {
        long seenAt = System.nanoTime();
        while (true) {
            calls.pause(INTERVAL);
            long now = System.nanoTime();
            MoveCalls.Probe probe = calls.probe(swept);
            boolean patient = now - givesUpAt < 0;
            if (probe.wasSwept()) {
                if (!patient) {
                    return false;
                }
                seenAt = System.nanoTime();
            }
            // One that is shutting down polls no more, but still listens for hints. So may a new instance, or one
            // in another database, so a listener is only a reason to wait.
            if (now - seenAt >= settings.silence().toNanos() && !(patient && probe.hasListeners())) {
                return true;
            }
        }
    }
}
