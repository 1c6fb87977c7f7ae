package io.github.sessiontimer.internal.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.Randomness;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.engine.host.EngineObserver;
import io.github.sessiontimer.internal.engine.host.EngineSettings;
import io.github.sessiontimer.internal.engine.host.LogContext;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.github.sessiontimer.internal.engine.host.Timeout;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.springframework.util.ReflectionUtils;

/** Engines on the real clock, over a store in memory whose calls a test can count, hold up and break. */
abstract class EngineRig {

    TimerStore store = new MemoryTimerStore("test", InstantSource.system());
    final List<String> begun = new CopyOnWriteArrayList<>();
    final List<Outcome> outcomes = new CopyOnWriteArrayList<>();
    final List<Long> pollTimes = new CopyOnWriteArrayList<>();
    final List<Long> lookTimes = new CopyOnWriteArrayList<>();
    final AtomicInteger renewals = new AtomicInteger();
    final AtomicInteger largestRoom = new AtomicInteger();
    final AtomicInteger storeFailures = new AtomicInteger();

    /** Holds the handlers that {@link #block}. */
    final CountDownLatch gate = new CountDownLatch(1);

    // Read when an engine is started.
    TimerDefinition timer = Definitions.timer("idle", "");
    List<TimerDefinition> otherTimers = List.of();
    LogContext logContext = LogContext.NONE;
    int workers = 2;
    Duration pollInterval = ofMinutes(1);
    Duration lease = ofMinutes(1);

    /** What lies between the engines and the store, for polls and for renewals. */
    volatile Link polling = Supplier::get;

    volatile Link renewing = Supplier::get;

    /** A shard whose polls fail, or -1. */
    volatile int deadShard = -1;

    private final List<Engine> engines = new ArrayList<>();

    interface Link {
        CompletableFuture<?> carry(Supplier<CompletableFuture<?>> call);

        Link DOWN = call -> CompletableFuture.failedFuture(new TimerStoreUnavailableException("Down", false, null));
    }

    @AfterEach
    void stopEngines() {
        gate.countDown();
        polling = Supplier::get;
        deadShard = -1;
        engines.forEach(engine -> engine.stop(Duration.ZERO).join());
        store.close();
    }

    /** A handler that is done when it returns. */
    interface Handler {
        void handle(Timeout timeout) throws Exception;
    }

    Engine engine(Handler handler) {
        return engine(linked(), handler);
    }

    Engine engine(TimerStore over, Handler handler) {
        Engine engine = new Engine(
                over,
                new EngineSettings(
                        workers,
                        500,
                        pollInterval,
                        lease,
                        Thread::new,
                        logContext,
                        System::nanoTime,
                        Randomness.SHARED,
                        Calendars.NONE,
                        failure -> {}),
                Stream.concat(Stream.of(timer), otherTimers.stream())
                        .map(each -> new WatchedTimer(
                                each,
                                each.stages().stream()
                                        .map(TimerDefinition.Stage::name)
                                        .collect(Collectors.toSet())))
                        .toList(),
                timeout -> {
                    begun.add(sessionOf(timeout));
                    handler.handle(timeout);
                    return null;
                },
                List.of(),
                new EngineObserver() {
                    @Override
                    public void ended(String name, String stage, Outcome outcome) {
                        outcomes.add(outcome);
                    }

                    @Override
                    public void storeFailed(String name) {
                        storeFailures.incrementAndGet();
                    }
                });
        engines.add(engine);
        engine.start();
        return engine;
    }

    private TimerStore linked() {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (arguments != null && arguments[0] instanceof Poll poll) {
                pollTimes.add(System.nanoTime());
                largestRoom.accumulateAndGet(poll.room(), Math::max);
                return (poll.shard() == deadShard ? Link.DOWN : polling).carry(() -> store.poll(poll));
            }
            if (method.getName().equals("lookAhead")) {
                lookTimes.add(System.nanoTime());
            }
            if (method.getName().equals("renew")) {
                renewals.incrementAndGet();
                return renewing.carry(
                        () -> (CompletableFuture<?>) ReflectionUtils.invokeMethod(method, store, arguments));
            }
            return method.invoke(store, arguments);
        };
        return (TimerStore)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {TimerStore.class}, handler);
    }

    void block(Timeout timeout) throws InterruptedException {
        gate.await();
    }

    /**
     * Starts an engine with one worker, which has learnt that handlers are quick and so claims "a", "b" and "c"
     * together. Returns once the handler of "a" blocks, with the other two waiting behind it.
     */
    Engine engineWithTwoWaiting() {
        workers = 1;
        Engine engine = engine(timeout -> {
            if (sessionOf(timeout).equals("a")) {
                block(timeout);
            }
        });
        IntStream.range(0, 200).forEach(n -> start("quick " + n));
        eventually().until(() -> outcomes.size() == 200);
        begun.clear();
        outcomes.clear();
        store.suspend(timer, 0, true).join();
        List.of("a", "b", "c").forEach(this::start);
        store.suspend(timer, 0, false).join();
        eventually().until(() -> begun.contains("a"));
        return engine;
    }

    void start(String session) {
        store.apply(session, startIn(Duration.ZERO)).join();
    }

    Command.Start startIn(Duration timeout) {
        return new Command.Start(timer, Micros.of(timeout), false, false, false, OptionalLong.empty(), null);
    }

    StopResult stop(String session) {
        return store.apply(session, new Command.Stop(timer, OptionalLong.empty()))
                .join();
    }

    /** As another request would while a handler runs. */
    void stopElsewhere(String session) {
        CompletableFuture.runAsync(() -> stop(session), work -> new Thread(work).start())
                .join();
    }

    Optional<State> state(String session) {
        return store.apply(session, new Command.Status(timer))
                .join()
                .map(stored -> stored.status().state());
    }

    TimerCounts counts() {
        return store.counts(timer).join();
    }

    static String sessionOf(Timeout timeout) {
        return timeout.claim().lease().sessionId();
    }

    /** Well short of the poll interval, so that nothing is put right by a routine look. */
    static ConditionFactory eventually() {
        return await().pollInterval(ofMillis(5)).atMost(ofSeconds(20));
    }
}
