package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.StagePlan;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.input.Payloads;
import io.github.sessiontimer.internal.model.Backdating;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.StartRules;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Turns the arguments of one timer's calls into checked commands. Commands without arguments are built once and reused.
 */
final class TimerCommands {

    private final String namespace;
    private final TimerDefinition timer;
    private final Payloads payloads;
    private final InstantSource clock;
    private final RandomGenerator random;
    private final TraceCapture traces;
    private final StageOptions stages;
    private final long timeout;
    private final List<Command.Start> usualStart;
    private final List<Command.Stop> usualStop;
    private final List<Command.Status> status;

    TimerCommands(
            String namespace,
            TimerDefinition timer,
            Payloads payloads,
            InstantSource clock,
            RandomGenerator random,
            TraceCapture traces) {
        this.namespace = namespace;
        this.timer = timer;
        this.payloads = payloads;
        this.clock = clock;
        this.random = random;
        this.traces = traces;
        this.stages = new StageOptions(timer);
        this.timeout = Micros.of(timer.firstStage().after());
        this.usualStart = plainStart(timer, timeout, false);
        this.usualStop = List.of(new Command.Stop(timer, OptionalLong.empty()));
        this.status = List.of(new Command.Status(timer));
    }

    TimerDefinition timer() {
        return timer;
    }

    List<Command.Start> start() {
        return traced(
                timer.jitter().isZero() ? usualStart : plainStart(timer, timeout + timer.drawJitter(random), false));
    }

    List<Command.Start> start(Duration ownTimeout) {
        Limits.checkSpan("timeout", ownTimeout);
        return timer.stagesFromStart()
                ? start(StartOptions.defaults().timeout(ownTimeout))
                : traced(plainStart(timer, Micros.of(ownTimeout) + timer.drawJitter(random), true));
    }

    List<Command.Start> start(@Nullable StartOptions given) {
        StartOptions options = requireOptions(given);
        if (options.equals(StartOptions.defaults())) {
            return start();
        }
        StagePlan plan = new StagePlan(timer, stages.ofStart(options));
        OptionalLong ownTime = timeOf(options);
        return traced(List.of(new Command.Start(
                timer,
                ownTime.orElseGet(() -> plan.after(plan.first())) + timer.drawJitter(random),
                options.getDeadline().isPresent(),
                ownTime.isPresent(),
                options.isRestart() || timer.restartOnStart(),
                options.getSequence(),
                payloadOf(options),
                new StartRules(
                        plan.own(),
                        options.getHours().map(Limits::checkHours).orElse(timer.hours()),
                        groupOf(options),
                        null,
                        backdatingOf(options)))));
    }

    private Backdating backdatingOf(StartOptions options) {
        Instant startedAt = options.getStartedAt().orElse(null);
        Duration used = options.getUsed().orElse(null);
        if (startedAt == null && used == null) {
            return Backdating.NONE;
        }
        return new Backdating(
                startedAt == null
                        ? OptionalLong.empty()
                        : OptionalLong.of(Micros.of(Limits.checkStartedAt(startedAt, clock.instant()))),
                used == null ? 0 : Micros.of(Limits.checkSpan("time used", used)));
    }

    /** Commands are built on the caller's thread, whenever they are sent, so this sees the caller's trace. */
    private List<Command.Start> traced(List<Command.Start> start) {
        String trace = timer.propagate() ? traces.capture(timer.name()) : null;
        return trace == null ? start : List.of(start.get(0).withTrace(trace));
    }

    List<Command.Reschedule> reschedule(@Nullable StartOptions given) {
        StartOptions changes = requireOptions(given);
        if (changes.getSequence().isPresent() || changes.isRestart()) {
            throw new IllegalArgumentException("A reschedule takes neither sequence() nor restart(), as it keeps the"
                    + " timer's numbers and stage. Leave them out, or call start.");
        }
        if (changes.getStartedAt().isPresent() || changes.getUsed().isPresent()) {
            throw new IllegalArgumentException("A reschedule takes neither startedAt() nor used(), as it keeps the"
                    + " time that the timer has used. Leave them out, or call start with restart().");
        }
        return List.of(new Command.Reschedule(
                timer,
                timeOf(changes),
                changes.getDeadline().isPresent(),
                stages.ofReschedule(changes),
                changes.getHours().map(Limits::checkHours).orElse(null),
                groupOf(changes),
                payloadOf(changes)));
    }

    List<Command.Reschedule> reschedule(Duration remaining) {
        return reschedule(StartOptions.defaults().timeout(Limits.checkSpan("remaining time", remaining)));
    }

    private static StartOptions requireOptions(@Nullable StartOptions options) {
        if (options == null) {
            throw new IllegalArgumentException("The options are null. Pass StartOptions.defaults() for none.");
        }
        return options;
    }

    /** Returns the deadline or the timeout, if the options have one. */
    private OptionalLong timeOf(StartOptions options) {
        Instant deadline = options.getDeadline().orElse(null);
        if (deadline != null) {
            return OptionalLong.of(Micros.of(Limits.checkDeadline(deadline, clock.instant())));
        }
        Duration timeout = options.getTimeout().orElse(null);
        return timeout == null
                ? OptionalLong.empty()
                : OptionalLong.of(Micros.of(Limits.checkSpan("timeout", timeout)));
    }

    private static @Nullable String groupOf(StartOptions options) {
        return options.getGroup().map(Limits::checkGroup).orElse(null);
    }

    private byte @Nullable [] payloadOf(StartOptions options) {
        Object payload = options.getPayload().orElse(null);
        return payload == null ? null : payloads.encode(payload);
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

    List<Command.Pause> pause() {
        return List.of(new Command.Pause(timer));
    }

    List<Command.Resume> resume() {
        return List.of(new Command.Resume(timer));
    }

    List<Command.FireNow> fireNow() {
        return List.of(new Command.FireNow(timer));
    }

    List<Command.IsCurrent> isCurrent(String sessionId, String eventId) {
        return List.of(new Command.IsCurrent(timer, namespace, sessionId, Objects.requireNonNull(eventId, "eventId")));
    }

    List<Command.Status> status() {
        return status;
    }
}
