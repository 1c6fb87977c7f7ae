package io.github.sessiontimer.simulation.world;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.engine.Engine;
import io.github.sessiontimer.internal.engine.host.EngineObserver;
import io.github.sessiontimer.internal.engine.host.EngineSettings;
import io.github.sessiontimer.internal.engine.host.LogContext;
import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.input.Payloads;
import io.github.sessiontimer.internal.outbox.JdbcOutbox;
import io.github.sessiontimer.internal.service.CallObserver;
import io.github.sessiontimer.internal.service.StoreAdmin;
import io.github.sessiontimer.internal.service.StoreCalls;
import io.github.sessiontimer.internal.service.StoreTimerService;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.transaction.Commits;
import io.github.sessiontimer.internal.transaction.Outbox;
import io.github.sessiontimer.simulation.check.Attempt;
import io.github.sessiontimer.simulation.check.Call;
import io.github.sessiontimer.simulation.check.Host;
import io.github.sessiontimer.simulation.check.TimerRules;
import io.github.sessiontimer.simulation.check.Times;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.springframework.beans.factory.support.StaticListableBeanFactory;

/** The library's real service and engine, in one simulated process. */
public final class Instance {

    private static final ThreadFactory NO_THREADS = task -> {
        throw new IllegalStateException("The library has asked for a thread.");
    };

    /** The longest that a thread takes to wake. */
    private static final int WAKE_DELAY = 200;

    public final int place;
    public final Jvm jvm;
    public final SessionTimerService timers;
    public final SessionTimerAdmin admin;

    /** The calendars that it knows. An edit reaches each instance at its own time. */
    public final Map<String, BusinessHours> calendars = new HashMap<>();

    /** Null without the outbox. */
    public final InstanceOutbox outbox;

    final Host host;
    final SimulatedStore store;
    private final World world;
    private final String name;
    private final Connection connection;
    private final Engine engine;
    private final Map<LeaseId, Attempt> attempts = new HashMap<>();
    private long nextJitter;
    private long nextStepAt = Long.MAX_VALUE;
    private boolean stopping;

    Instance(World world, int place, int serial, Function<Instance, TimeoutHandler> handlers) {
        Settings settings = world.settings;
        this.world = world;
        this.place = place;
        this.name = "instance " + serial;
        this.jvm = new Jvm(world.scheduler, world.dice);
        this.host = new Host(settings.workers(), world.setup.listeners().get(place));
        this.connection = new Connection(world, jvm, place);
        this.store = new SimulatedStore(world, this, connection);
        Almanac.NAMES.forEach(hours -> calendars.put(hours, world.almanac.latest(hours)));
        Calendars known = new Calendars(calendars, List::of, settings.commandTimeout(), NO_THREADS);

        this.outbox = world.setup.hasOutbox() ? new InstanceOutbox(world, jvm, connection, store, known) : null;
        Outbox rows = outbox == null ? Outbox.OFF : outbox.outbox;

        StaticListableBeanFactory noBeans = new StaticListableBeanFactory();
        StoreCalls calls = new StoreCalls(store, CallObserver.NONE, Runnable::run, known, settings.commandTimeout());
        InstantSource clock = () -> Times.instant(world.shards.get(0).now());
        this.timers = new StoreTimerService(
                settings,
                calls,
                rows,
                new Commits(noBeans),
                new Payloads(noBeans, null),
                clock,
                new ChosenJitter(),
                timer -> null);
        this.admin = new StoreAdmin(settings, calls, rows);

        EngineSettings engineSettings = new EngineSettings(
                settings.workers(),
                settings.batchSize(),
                settings.pollInterval(),
                settings.lease(),
                NO_THREADS,
                LogContext.NONE,
                jvm::nanoTime,
                world.dice.split(),
                known,
                failure -> {});
        List<WatchedTimer> watched =
                world.setup.timers().stream().map(this::watched).toList();
        this.engine = new Engine(
                rows.guard(store), engineSettings, watched, handlers.apply(this), List.of(), EngineObserver.NONE);
        if (outbox != null) {
            outbox.startOrStop(JdbcOutbox::start);
        }
        engine.startWithoutThreads(() -> stepIn(0));
        stepIn(0);
    }

    private WatchedTimer watched(TimerRules timer) {
        Set<Integer> stages = world.setup.listeners().get(place).get(timer.index());
        return new WatchedTimer(
                world.settings.timer(timer.name()),
                stages.stream().map(timer::stageName).collect(Collectors.toSet()));
    }

    private void stepIn(long delay) {
        if (nextStepAt > world.now() + delay + WAKE_DELAY) {
            long wait = delay + world.dice.between(1, WAKE_DELAY);
            long time = world.now() + wait;
            nextStepAt = time;
            jvm.after(wait, () -> {
                if (nextStepAt == time) {
                    step();
                }
            });
        }
    }

    /** The workers get a head start of any length on the poller. */
    private void step() {
        nextStepAt = Long.MAX_VALUE;
        int handlers = world.dice.chance(0.1) ? world.dice.below(4) : Integer.MAX_VALUE;
        while (handlers > 0 && jvm.isRunning() && engine.runHandler()) {
            handlers--;
        }
        long sleep = engine.step() / 1000;
        stepIn(handlers == 0 ? 0 : Math.min(sleep, Times.SECOND));
    }

    /** Runs code that calls the timers, and tells the checker what it means. */
    public void meaning(Call call, Runnable code) {
        Call before = store.call;
        store.call = call;
        try {
            code.run();
        } finally {
            store.call = before;
        }
    }

    /** Runs code that waits for the store. */
    public void runWaiting(Runnable code) {
        connection.runWaiting(code);
    }

    public void drawNext(long jitter) {
        nextJitter = jitter;
    }

    void remember(LeaseId lease, Attempt attempt) {
        attempts.put(lease, attempt);
    }

    public Attempt attemptOf(LeaseId lease) {
        return attempts.get(lease);
    }

    public void crash() {
        jvm.end();
    }

    public CompletableFuture<Void> shutDown(long grace) {
        stopping = true;
        host.shutsDown(world.now() + grace);
        return engine.stop(Times.duration(grace)).thenRun(() -> {
            if (outbox != null) {
                outbox.startOrStop(JdbcOutbox::stop);
            }
            jvm.end();
        });
    }

    public boolean isStopping() {
        return stopping;
    }

    @Override
    public String toString() {
        return name;
    }

    /** Gives the service the jitter that the workload has drawn, so that the checker knows each deadline exactly. */
    private final class ChosenJitter implements RandomGenerator {

        @Override
        public long nextLong() {
            return nextJitter;
        }

        @Override
        public long nextLong(long bound) {
            return nextJitter % bound;
        }
    }
}
