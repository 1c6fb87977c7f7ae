package io.github.sessiontimer.internal.lifecycle;

import io.github.sessiontimer.KeyExpiryGapEvent;
import io.github.sessiontimer.TimersLostEvent;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.Engine;
import io.github.sessiontimer.internal.listener.TimeoutListeners;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.support.AbstractApplicationContext;

/**
 * Keeps an engine running from when the application is ready until it begins to shut down.
 *
 * <p>It stops in the first phase, ahead of the web server and the connection factories that handlers may need. The
 * store is not stopped with it, so starts and stops work until the beans are destroyed.
 *
 * <p>Timeouts go to the listeners of this context, of its ancestors, and of the descendants that share its timers.
 * When such a descendant comes or goes, a new engine takes over. A context that is started as a parent waits for its
 * child, whose listeners would otherwise miss what the parent's have acknowledged.
 */
public final class EngineLifecycle implements SmartLifecycle, SmartInitializingSingleton, DisposableBean {

    private final AbstractApplicationContext context;
    private final Settings settings;
    private final EngineFactory engines;
    private final List<AbstractApplicationContext> descendants = new ArrayList<>();

    private boolean ready;
    private int awaitedGenerations;
    private boolean unusedByTests;
    private volatile boolean running;
    private volatile @Nullable Engine engine;
    private volatile @Nullable TimeoutListeners served;
    private CompletableFuture<Void> handlersEnded = CompletableFuture.completedFuture(null);

    public EngineLifecycle(AbstractApplicationContext context, Settings settings, EngineFactory engines) {
        this.context = context;
        this.settings = settings;
        this.engines = engines;
    }

    /** Returns the time since the poller's loop last turned, or nothing while no engine runs. */
    public Optional<Duration> pollAge() {
        return Optional.ofNullable(engine).map(Engine::pollAge);
    }

    /**
     * Returns the longest time for which a shard of this timer has not answered a poll, or nothing while no engine
     * runs.
     */
    public Optional<Duration> pollAge(String timer) {
        return Optional.ofNullable(engine).map(current -> current.pollAge(timer));
    }

    /** Returns {@link Engine#workersByGroup}, or an empty map while no engine runs. */
    public Map<String, Integer> workersByGroup(String timer) {
        Engine current = engine;
        return current == null ? Map.of() : current.workersByGroup(timer);
    }

    /** Returns {@link Engine#behindFor()}, or nothing while no engine runs. */
    public Optional<Duration> behindFor() {
        return Optional.ofNullable(engine).map(Engine::behindFor);
    }

    /** Returns this instance's listeners to each stage of the timer, or an empty map while no engine runs. */
    public Map<String, List<String>> listenersOf(TimerDefinition timer) {
        TimeoutListeners current = served;
        return current == null ? Map.of() : current.namesByStage(timer);
    }

    /** Returns whether this instance claims a stage of the timer at this moment. */
    public boolean claims(TimerDefinition timer) {
        return listenersOf(timer).values().stream().anyMatch(listeners -> !listeners.isEmpty());
    }

    /** Returns {@link TimeoutListeners#publishGap}, or nothing if gaps have no listener or no engine runs. */
    public Optional<Predicate<KeyExpiryGapEvent>> gapListeners() {
        return Optional.ofNullable(served).filter(TimeoutListeners::hearsGaps).map(listeners -> listeners::publishGap);
    }

    /** Returns {@link TimeoutListeners#publishLoss}, or nothing while no engine runs. */
    Optional<Consumer<TimersLostEvent>> lossListeners() {
        return Optional.ofNullable(served).map(listeners -> listeners::publishLoss);
    }

    public ApplicationContext context() {
        return context;
    }

    /** Fails start-up for a bad listener before the web server opens its port. */
    @Override
    public synchronized void afterSingletonsInstantiated() {
        TimeoutListeners.of(contexts(), settings);
        awaitedGenerations = AwaitedChildren.generations();
        context.addApplicationListener(new ReadyAndCloseListener(this));
    }

    synchronized void onReady(ApplicationContext source) {
        if (source == context) {
            ready = true;
            replaceEngine();
        } else if (source instanceof AbstractApplicationContext descendant) {
            boolean wasReady = isReady();
            boolean joined = join(descendant);
            if (generationsBelow(descendant) >= awaitedGenerations) {
                awaitedGenerations = 0;
            }
            if (joined || isReady() != wasReady) {
                replaceEngine();
            }
        }
    }

    private boolean isReady() {
        return ready && awaitedGenerations == 0;
    }

    /** Only a context that a SpringApplication has run counts, not one that the awaited child makes as it starts. */
    private int generationsBelow(ApplicationContext descendant) {
        int generations = 0;
        for (ApplicationContext next = descendant; next != null && next != context; next = next.getParent()) {
            if (ReadyAndCloseListener.isOfSpringApplication(next)) {
                generations++;
            }
        }
        return ReadyAndCloseListener.isOfSpringApplication(descendant) ? generations : 0;
    }

    /** Returns whether the descendant has listeners for this context's timers. */
    private boolean join(AbstractApplicationContext descendant) {
        if (descendant.getBeanProvider(EngineLifecycle.class).getIfUnique() != this) {
            return false;
        }
        TimeoutListeners own = TimeoutListeners.of(List.of(descendant), settings);
        if (own.isEmpty()) {
            return false;
        }
        List<String> shared = isReady() ? own.timersSharedWith(TimeoutListeners.of(contexts(), settings)) : List.of();
        if (!shared.isEmpty()) {
            throw new SetupException(
                    ("The context '%s' listens to the timers %s, which another context of its hierarchy has been handling"
                                    + " since before it was ready. Its listeners would miss those timeouts at every start.")
                            .formatted(descendant.getId(), shared),
                    "Keep all listeners of one stage in one context, or start parent and child together, with"
                            + " SpringApplicationBuilder.child().");
        }
        descendants.add(descendant);
        return true;
    }

    /** Returns what the closing context has to wait for before it destroys its beans. */
    synchronized CompletableFuture<Void> onClosing(ApplicationContext source) {
        if (source == context) {
            replaceEngine();
        } else if (descendants.removeIf(descendant -> descendant == source)) {
            replaceEngine();
            return handlersEnded;
        }
        return CompletableFuture.completedFuture(null);
    }

    /** Stops or resumes claims for a cached test context. Returns a future that ends when no old handler runs. */
    synchronized CompletableFuture<Void> setUnusedByTests(boolean unused) {
        if (unusedByTests != unused) {
            unusedByTests = unused;
            replaceEngine();
        }
        return handlersEnded;
    }

    @Override
    public synchronized void start() {
        if (!running) {
            running = true;
            replaceEngine();
        }
    }

    @Override
    public void stop() {
        stopClaiming().join();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Spring waits for the callback.
    public void stop(Runnable callback) {
        stopClaiming().whenComplete((ended, failure) -> callback.run());
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /**
     * Stops the engine if the context's refresh failed after {@link #start()}. It also waits for the handlers if
     * Spring's timeout for the shutdown phase was shorter than {@code shutdown-timeout}.
     */
    @Override
    public void destroy() {
        stop();
    }

    private synchronized CompletableFuture<Void> stopClaiming() {
        running = false;
        replaceEngine();
        return handlersEnded;
    }

    /** Stops the engine if there is one, and starts a new one if timeouts should be claimed now. */
    private void replaceEngine() {
        Engine old = engine;
        if (old != null) {
            engine = null;
            served = null;
            handlersEnded = CompletableFuture.allOf(handlersEnded, old.stop(settings.shutdownTimeout()));
        }
        if (running && isReady() && !unusedByTests && !context.isClosed()) {
            TimeoutListeners listeners = TimeoutListeners.of(contexts(), settings);
            listeners.report();
            served = listeners;
            engine = engines.start(listeners);
        }
    }

    private List<AbstractApplicationContext> contexts() {
        List<AbstractApplicationContext> contexts = new ArrayList<>(descendants);
        for (ApplicationContext next = context; next != null; next = next.getParent()) {
            if (next instanceof AbstractApplicationContext each && each.isActive()) {
                contexts.add(each);
            }
        }
        return contexts;
    }
}
