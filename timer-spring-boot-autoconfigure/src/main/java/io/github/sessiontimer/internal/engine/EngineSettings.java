package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.BusinessHours;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * The settings that all timers share.
 *
 * @param workerThreads makes the handlers' threads
 * @param nanoTime a monotonic clock, such as {@code System::nanoTime}
 * @param calendars resolves business hours by name; it may block, and throws if there are none
 */
public record EngineSettings(
        int workers,
        int batchSize,
        Duration pollInterval,
        Duration lease,
        ThreadFactory workerThreads,
        LogContext logContext,
        LongSupplier nanoTime,
        Function<String, BusinessHours> calendars) {}
