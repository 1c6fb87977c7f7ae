package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.input.Payloads;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.transaction.Commits;
import io.github.sessiontimer.internal.transaction.Outbox;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * The timer "default", which also gives access to the other timers. Not final, so that the application's aspects can
 * proxy it.
 */
public class StoreTimerService extends StoreTimer implements SessionTimerService {

    private final Settings settings;
    private final KnownTimers known;
    private final StoreCalls calls;
    private final Outbox outbox;
    private final Commits commits;
    private final Map<String, StoreTimer> timers = new HashMap<>();
    private final List<Command<?>> everyStop = new ArrayList<>();

    public StoreTimerService(
            Settings settings,
            StoreCalls calls,
            Outbox outbox,
            Commits commits,
            Payloads payloads,
            InstantSource clock,
            RandomGenerator random,
            TraceCapture traces) {
        super(
                new TimerCommands(settings.namespace(), settings.timer(DEFAULT_TIMER), payloads, clock, random, traces),
                calls);
        this.settings = settings;
        this.known = new KnownTimers(settings, calls.store());
        this.calls = calls;
        this.outbox = outbox;
        this.commits = commits;
        for (TimerDefinition timer : settings.timers()) {
            TimerCommands commands = new TimerCommands(settings.namespace(), timer, payloads, clock, random, traces);
            timers.put(timer.name(), new StoreTimer(commands, calls));
            everyStop.addAll(commands.stop());
        }
    }

    @Override
    public SessionTimer timer(String name) {
        return declared(name);
    }

    private StoreTimer declared(String name) {
        StoreTimer timer = timers.get(name);
        if (timer == null) {
            throw settings.unknownTimer(name);
        }
        return timer;
    }

    @Override
    public Map<String, StopResult> stopAll(String sessionId) {
        return change(sessionId).stopAll().apply().stops();
    }

    @Override
    public SessionChange change(String sessionId) {
        Limits.checkSessionId(sessionId);
        return new StoreChange(sessionId, name -> declared(name).commands(), everyStop, known, calls, outbox, commits);
    }
}
