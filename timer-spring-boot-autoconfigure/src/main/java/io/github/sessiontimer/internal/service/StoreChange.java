package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.transaction.AfterCommit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.springframework.util.ClassUtils;

/** Checks each step as it is added, so that bad input throws inside the caller's transaction, not after it. */
final class StoreChange implements SessionChange {

    private static final int MAX_STEPS = 100;
    private static final boolean TRANSACTIONS_PRESENT = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            StoreChange.class.getClassLoader());

    private final String sessionId;
    private final Function<String, TimerCommands> timers;
    private final List<Command<?>> everyStop;
    private final StoreCalls calls;
    private final List<Command<?>> added = new ArrayList<>(4);
    private int steps;
    private OptionalLong sequence = OptionalLong.empty();

    StoreChange(
            String sessionId, Function<String, TimerCommands> timers, List<Command<?>> everyStop, StoreCalls calls) {
        this.sessionId = sessionId;
        this.timers = timers;
        this.everyStop = everyStop;
        this.calls = calls;
    }

    @Override
    public SessionChange start(String timer) {
        return add(timers.apply(timer).start());
    }

    @Override
    public SessionChange start(String timer, Duration timeout) {
        return add(timers.apply(timer).start(timeout));
    }

    @Override
    public SessionChange start(String timer, StartOptions options) {
        return add(timers.apply(timer).start(options));
    }

    @Override
    public SessionChange stop(String timer) {
        return add(timers.apply(timer).stop());
    }

    @Override
    public SessionChange stopAll() {
        return add(everyStop);
    }

    private SessionChange add(List<? extends Command<?>> step) {
        if (steps == MAX_STEPS) {
            throw new IllegalArgumentException("A change holds at most " + MAX_STEPS + " starts and stops.");
        }
        steps++;
        added.addAll(step);
        return this;
    }

    @Override
    public SessionChange sequence(long sequence) {
        this.sequence = OptionalLong.of(sequence);
        return this;
    }

    @Override
    public Result apply() {
        return apply(calls, sessionId, commands());
    }

    @Override
    public void applyAfterCommit() {
        List<Command<?>> commands = commands();
        Runnable change = () -> apply(calls, sessionId, commands);
        if (TRANSACTIONS_PRESENT) {
            AfterCommit.run(change);
        } else {
            change.run();
        }
    }

    private List<Command<?>> commands() {
        List<Command<?>> commands = new ArrayList<>(added);
        if (sequence.isPresent()) {
            commands.replaceAll(this::numbered);
        }
        return commands;
    }

    private Command<?> numbered(Command<?> step) {
        if (!(step instanceof Command.Start start)) {
            return new Command.Stop(step.timer(), sequence);
        }
        return new Command.Start(
                start.timer(),
                start.time(),
                start.absolute(),
                start.ownTimeout(),
                start.restart(),
                start.sequence().isPresent() ? start.sequence() : sequence,
                start.payload());
    }

    static Result apply(StoreCalls calls, String sessionId, List<Command<?>> commands) {
        List<Object> results = commands.isEmpty() ? List.of() : calls.applyAll(sessionId, commands);
        Map<String, StartResult> starts = new LinkedHashMap<>();
        Map<String, StopResult> stops = new LinkedHashMap<>();
        for (int i = 0; i < commands.size(); i++) {
            String timer = commands.get(i).timer().name();
            if (results.get(i) instanceof StartResult started) {
                starts.put(timer, started);
            } else {
                stops.put(timer, (StopResult) results.get(i));
            }
        }
        return new Result(Collections.unmodifiableMap(starts), Collections.unmodifiableMap(stops));
    }
}
