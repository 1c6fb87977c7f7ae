package io.github.sessiontimer.benchmarks.soak.instance;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;

/** Opens sessions, steadily and in waves, and takes each through its {@link SessionPlan}. */
final class LoadGenerator {

    private static final long TICK_MILLIS = 20;
    private static final long REPORT_MILLIS = 100;

    /** The sessions that an instance missed while it was frozen are not made up for. */
    private static final double LONGEST_TICK_SECONDS = 0.2;

    /** The sessions that do not come steadily are saved up for a wave, where each costs far less processor time. */
    private static final int WAVE_TICKS = 25;
    /** No session opens while this many calls wait for their answers. A wave leaves half of them to the steady ones. */
    private static final int MOST_WAITING_CALLS = 400;

    private static final int BLOCKING_CALLERS = 32;

    /** A JVM that has only just started is too slow for the full rate. */
    private static final double WARM_UP_SECONDS = 6;

    private final RecordingCaller caller;
    private final StatusCollector status;
    private final SoakApplication.Settings settings;
    private final SplittableRandom random;
    private final ScheduledExecutorService clock =
            new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
    private final ExecutorService blockingThreads = new ThreadPoolExecutor(
            BLOCKING_CALLERS,
            BLOCKING_CALLERS,
            0,
            MILLISECONDS,
            new LinkedBlockingQueue<>(),
            new ThreadPoolExecutor.DiscardPolicy());

    private final AtomicInteger waitingCalls = new AtomicInteger();
    private final WaveSize waveSize = new WaveSize();
    private volatile boolean opening;
    private long tickedAt = System.nanoTime();
    private double secondsOpen;
    private double owed;
    private double saved;
    private double leftOfWave;
    private long ticks;
    private long sessions;

    LoadGenerator(RecordingCaller caller, StatusCollector status, SoakApplication.Settings settings) {
        this.caller = caller;
        this.status = status;
        this.settings = settings;
        this.random = new SplittableRandom(settings.seed());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // They run until the shutdown.
    void start() {
        clock.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, MILLISECONDS);
        clock.scheduleWithFixedDelay(() -> System.out.println(status.report().line()), 0, REPORT_MILLIS, MILLISECONDS);
    }

    /** Once this is turned off, each session that is under way makes at most one more call. */
    void openSessions(boolean on) {
        opening = on;
    }

    @EventListener(ContextClosedEvent.class)
    void stop() {
        clock.shutdownNow();
        blockingThreads.shutdownNow();
    }

    private void tick() {
        long now = System.nanoTime();
        double seconds = opening ? Math.min((now - tickedAt) / 1e9, LONGEST_TICK_SECONDS) : 0;
        secondsOpen += seconds;
        double more = seconds * settings.rate() * Math.min(1, secondsOpen / WARM_UP_SECONDS);
        double steadyShare = (double) settings.steadyRate() / settings.rate();
        owed += more * steadyShare;
        saved += more * (1 - steadyShare);
        tickedAt = now;
        if (++ticks % WAVE_TICKS == 0) {
            leftOfWave = saved * waveSize.nextShare(status.wasStrained());
            saved = 0;
        }
        for (; owed >= 1; owed--) {
            if (waitingCalls.get() < MOST_WAITING_CALLS) {
                open(SessionPlanner.draw(nextName(), random));
            }
        }
        for (; leftOfWave >= 1 && opening && waitingCalls.get() < MOST_WAITING_CALLS / 2; leftOfWave--) {
            open(SessionPlanner.drawForWave(nextName(), random));
        }
    }

    private String nextName() {
        return settings.name() + "-" + ++sessions;
    }

    private void open(SessionPlan plan) {
        status.begin();
        call(plan, 0);
    }

    private void call(SessionPlan plan, int step) {
        waitingCalls.incrementAndGet();
        if (plan.blocking()) {
            blockingThreads.execute(() -> callNow(plan, step));
        } else {
            callNow(plan, step);
        }
    }

    private void callNow(SessionPlan plan, int step) {
        var unused = caller.call(plan, step).thenRun(() -> {
            waitingCalls.decrementAndGet();
            scheduleStep(plan, step + 1);
        });
    }

    private void scheduleStep(SessionPlan plan, int step) {
        if (opening && step < plan.steps().size()) {
            var unused = clock.schedule(
                    () -> call(plan, step), plan.steps().get(step).afterMillis(), MILLISECONDS);
        } else {
            status.end();
        }
    }
}
