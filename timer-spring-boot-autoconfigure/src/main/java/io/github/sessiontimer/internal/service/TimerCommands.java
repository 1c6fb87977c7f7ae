package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.input.Payloads;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Turns the arguments of one timer's calls into checked commands. Commands without arguments are built once and reused.
 */
final class TimerCommands {

    private final TimerDefinition timer;
    private final Payloads payloads;
    private final InstantSource clock;
    private final long timeout;
    private final List<Command.Start> usualStart;
    private final List<Command.Stop> usualStop;
    private final List<Command.Status> status;

    TimerCommands(TimerDefinition timer, Payloads payloads, InstantSource clock) {
        this.timer = timer;
        this.payloads = payloads;
        this.clock = clock;
        this.timeout = Micros.of(timer.firstStage().after());
        this.usualStart = plainStart(timer, timeout, false);
        this.usualStop = List.of(new Command.Stop(timer, OptionalLong.empty()));
        this.status = List.of(new Command.Status(timer));
    }

    TimerDefinition timer() {
        return timer;
    }

    List<Command.Start> start() {
        return timer.jitter().isZero() ? usualStart : plainStart(timer, timeout + timer.drawJitter(), false);
    }

    List<Command.Start> start(Duration ownTimeout) {
        return plainStart(timer, Micros.of(Limits.checkSpan("timeout", ownTimeout)) + timer.drawJitter(), true);
    }

    List<Command.Start> start(@Nullable StartOptions options) {
        if (options == null) {
            throw new IllegalArgumentException("The options are null. Pass StartOptions.defaults() for none.");
        }
        if (options.equals(StartOptions.defaults())) {
            return start();
        }
        Instant deadline = options.getDeadline().orElse(null);
        Duration ownTimeout = options.getTimeout().orElse(null);
        Object payload = options.getPayload().orElse(null);
        long time = timeout;
        if (deadline != null) {
            time = Micros.of(Limits.checkDeadline(deadline, clock.instant()));
        } else if (ownTimeout != null) {
            time = Micros.of(Limits.checkSpan("timeout", ownTimeout));
        }
        return List.of(new Command.Start(
                timer,
                time + timer.drawJitter(),
                deadline != null,
                deadline != null || ownTimeout != null,
                options.isRestart() || timer.restartOnStart(),
                options.getSequence(),
                payload == null ? null : payloads.encode(payload)));
    }

    private static List<Command.Start> plainStart(TimerDefinition timer, long span, boolean own) {
        return List.of(new Command.Start(timer, span, false, own, timer.restartOnStart(), OptionalLong.empty(), null));
    }

    List<Command.Stop> stop() {
        return usualStop;
    }

    List<Command.Stop> stop(long sequence) {
        return List.of(new Command.Stop(timer, OptionalLong.of(sequence)));
    }

    List<Command.Status> status() {
        return status;
    }
}
