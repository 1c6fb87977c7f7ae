package io.github.sessiontimer.internal.engine.host;

import io.github.sessiontimer.internal.hours.Calendars;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/**
 * The settings that all timers share.
 *
 * @param workerThreads makes the handlers' threads
 * @param nanoTime a monotonic clock, such as {@code System::nanoTime}
 * @param onFailure hears why each attempt has failed
 */
public record EngineSettings(
        int workers,
        int batchSize,
        Duration pollInterval,
        Duration lease,
        ThreadFactory workerThreads,
        LogContext logContext,
        LongSupplier nanoTime,
        RandomGenerator random,
        Calendars calendars,
        Consumer<Throwable> onFailure) {}
