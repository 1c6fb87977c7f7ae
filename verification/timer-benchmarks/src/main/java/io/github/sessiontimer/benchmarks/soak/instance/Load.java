package io.github.sessiontimer.benchmarks.soak.instance;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.benchmarks.soak.history.Call.Answer;
import io.github.sessiontimer.benchmarks.soak.history.Call.Operation;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;

/** Opens sessions, steadily and in waves, whether or not Redis answers, and takes each through its {@link Plan}. */
final class Load {

    private static final Log log = LogFactory.getLog(Load.class);

    private static final long TICK_MILLIS = 20;
    private static final long REPORT_MILLIS = 100;

    /** The sessions that an instance missed while it was frozen are not made up for. */
    private static final double LONGEST_TICK_SECONDS = 0.2;

    /** This share of the sessions is saved up, and opened in one tick out of so many. */
    private static final double WAVE_SHARE = 0.2;

    private static final int WAVE_TICKS = 200;
    private static final int BLOCKING_CALLERS = 16;

    private final SessionTimer timers;
    private final Journal journal;
    private final Activity activity;
    private final Instance.Settings settings;
    private final SplittableRandom random;
    private final ScheduledExecutorService clock =
            new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
    private final ExecutorService callers = new ThreadPoolExecutor(
            BLOCKING_CALLERS,
            BLOCKING_CALLERS,
            0,
            MILLISECONDS,
            new LinkedBlockingQueue<>(),
            new ThreadPoolExecutor.DiscardPolicy());

    private volatile boolean opening;
    private long tickedAt = System.nanoTime();
    private double owed;
    private double saved;
    private long ticks;
    private long sessions;

    Load(SessionTimer timers, Journal journal, Activity activity, Instance.Settings settings) {
        this.timers = timers;
        this.journal = journal;
        this.activity = activity;
        this.settings = settings;
        this.random = new SplittableRandom(settings.seed());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // They run until the shutdown.
    void start() {
        clock.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, MILLISECONDS);
        clock.scheduleWithFixedDelay(
                () -> System.out.println(activity.report().line()), 0, REPORT_MILLIS, MILLISECONDS);
    }

    void openSessions(boolean on) {
        opening = on;
    }

    @EventListener(ContextClosedEvent.class)
    void stop() {
        clock.shutdownNow();
        callers.shutdownNow();
    }

    private void tick() {
        long now = System.nanoTime();
        double more = opening ? settings.rate() * Math.min((now - tickedAt) / 1e9, LONGEST_TICK_SECONDS) : 0;
        owed += more * (1 - WAVE_SHARE);
        saved += more * WAVE_SHARE;
        tickedAt = now;
        for (; owed >= 1; owed--) {
            open(Plan.draw(nextName(), random));
        }
        if (++ticks % WAVE_TICKS == 0 && opening) {
            for (; saved >= 1; saved--) {
                open(Plan.drawForWave(nextName(), ticks / WAVE_TICKS % 2 == 0, random));
            }
        }
    }

    private String nextName() {
        return settings.name() + "-" + ++sessions;
    }

    private void open(Plan plan) {
        activity.begin();
        call(plan, 0);
    }

    private void call(Plan plan, int step) {
        if (plan.blocking()) {
            callers.execute(() -> callNow(plan, step));
        } else {
            callNow(plan, step);
        }
    }

    private void callNow(Plan plan, int step) {
        Operation operation = plan.steps().get(step).operation();
        String payload = plan.payloads() ? "step-" + step : Journal.NO_PAYLOAD;
        long madeAt = Journal.now();
        journal.call(madeAt, plan.session(), operation, plan.timeout().toNanos() / 1000, payload);
        var unused = send(plan, operation, payload)
                .thenApply(result -> Answer.valueOf(result.name()))
                .exceptionally(this::failed)
                .thenAccept(answer -> answered(plan, step, madeAt, answer));
    }

    private CompletionStage<? extends Enum<?>> send(Plan plan, Operation operation, String payload) {
        StartOptions options = StartOptions.defaults().timeout(plan.timeout());
        options = plan.payloads() ? options.payload(payload) : options;
        options = operation == Operation.RESTART ? options.restart() : options;
        String session = plan.session();
        boolean stops = operation == Operation.STOP;
        try {
            if (plan.blocking()) {
                return CompletableFuture.completedStage(stops ? timers.stop(session) : timers.start(session, options));
            }
            return stops ? timers.async().stop(session) : timers.async().start(session, options);
        } catch (RuntimeException e) {
            return CompletableFuture.failedStage(e);
        }
    }

    private Answer failed(Throwable failure) {
        activity.failed();
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof TimerStoreUnavailableException unavailable) {
            return unavailable.mayHaveHappened() ? Answer.IN_DOUBT : Answer.REFUSED;
        }
        log.error("A call ended unexpectedly", failure);
        return Answer.ERROR;
    }

    private void answered(Plan plan, int step, long madeAt, Answer answer) {
        long now = Journal.now();
        journal.answer(now, plan.session(), answer);
        activity.waited(now - madeAt);
        if (answer == Answer.STARTED || answer == Answer.RESTARTED) {
            activity.timerStarted();
        }
        int next = step + 1;
        if (next < plan.steps().size()) {
            var unused = clock.schedule(
                    () -> call(plan, next), plan.steps().get(next).afterMillis(), MILLISECONDS);
        } else {
            activity.end();
        }
    }
}
