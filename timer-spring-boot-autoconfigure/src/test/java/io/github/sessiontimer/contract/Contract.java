package io.github.sessiontimer.contract;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.internal.store.Polls;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.springframework.context.event.EventListener;

/** The ground that every part of the contract stands on: instances on one store, a clock, and what listeners heard. */
@org.junit.jupiter.api.Timeout(120)
abstract class Contract {

    static final Duration TICK = ofNanos(1000);

    /** Declares the timer "idle", which warns after 3 minutes and closes 2 minutes later. */
    static final String IDLE = "timers.idle.stages[0].name=warn timers.idle.stages[0].after=3m "
            + "timers.idle.stages[1].name=close timers.idle.stages[1].after=2m";

    final String namespace = UUID.randomUUID().toString();
    final VirtualClock clock = new VirtualClock();
    final List<Heard> heard = Collections.synchronizedList(new ArrayList<>());

    /** What listeners do, on any instance. An assertion in here would only be retried: collect, and assert outside. */
    volatile Handler handler = event -> {};

    /** Of the first instance. */
    SessionTimerService timers;

    SessionTimerAdmin admin;

    private final List<Instance> instances = new ArrayList<>();
    private Backend backend;

    interface Handler {
        void handle(SessionTimeoutEvent event) throws Exception;
    }

    /** A delivery, and how long after the test's beginning it was made. */
    record Heard(SessionTimeoutEvent event, Duration at, Object listener) {

        @Override
        public String toString() {
            String stage = event.stage().equals("timeout") ? "" : " " + event.stage();
            return event.sessionId() + stage + " at "
                    + at.toString().substring(2).toLowerCase(Locale.ROOT);
        }
    }

    /** Listens to every timer. */
    final class Everything {
        @EventListener
        void on(SessionTimeoutEvent event) throws Exception {
            hear(event, this);
        }
    }

    /** Listens only to the second stage of {@link #IDLE}, and so leaves the first to wait in its lane. */
    final class Closings {
        @OnSessionTimeout(value = "idle", stage = "close")
        void on(SessionTimeoutEvent event) throws Exception {
            hear(event, this);
        }
    }

    @BeforeEach
    void openBackend(TestInfo test) {
        backend = test.getTags().contains("store") ? Backend.onRedis(clock) : Backend.inMemory(clock);
    }

    @AfterEach
    void nothingWasEarly() {
        instances.forEach(Instance::close);
        backend.close();
        assertThat(heard)
                .noneMatch(each -> VirtualClock.ORIGIN
                        .plus(each.at())
                        .isBefore(each.event().dueAt()));
    }

    /** Starts an instance that listens to everything. Settings are under {@code session-timer}, parted by spaces. */
    Instance instance(String... settings) {
        return instanceWith(new Everything(), settings);
    }

    Instance instanceWith(Object listener, String... settings) {
        Stream<String> properties = Stream.concat(Stream.of("namespace=" + namespace), Stream.of(settings))
                .flatMap(line -> Stream.of(line.split(" ")));
        Instance instance = new Instance(backend, clock, listener, properties);
        if (instances.isEmpty()) {
            timers = instance.timers();
            admin = instance.admin();
        }
        instances.add(instance);
        return instance;
    }

    void shutDown(Instance instance) {
        instances.remove(instance);
        instance.close();
    }

    void hear(SessionTimeoutEvent event, Object listener) throws Exception {
        heard.add(new Heard(event, clock.elapsed(), listener));
        handler.handle(event);
    }

    /** Moves the clock from deadline to deadline. To move it with nobody polling, use {@code clock.skip}. */
    void advance(Duration span) {
        Duration end = clock.elapsed().plus(span);
        Optional<Duration> next = runWhatIsDue();
        while (clock.elapsed().compareTo(end) < 0) {
            Duration left = end.minus(clock.elapsed());
            clock.skip(next.filter(wait -> wait.compareTo(left) < 0).orElse(left));
            next = runWhatIsDue();
        }
    }

    /** Lets all instances compete for what is due, and returns the time until more is. */
    Optional<Duration> runWhatIsDue() {
        while (true) {
            int before = heard.size();
            Optional<Duration> next = instances.stream()
                    .map(instance -> CompletableFuture.supplyAsync(instance::runUntilIdle, Contract::onOwnThread))
                    .toList()
                    .stream()
                    .flatMap(run -> run.orTimeout(100, TimeUnit.SECONDS).join().stream())
                    .min(Comparator.naturalOrder());
            if (instances.size() == 1 || heard.size() == before) {
                return next;
            }
        }
    }

    /** Makes a call as another request would while a handler runs, and so not on that handler's thread. */
    static <T> T elsewhere(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call, Contract::onOwnThread).join();
    }

    /** Claims the first timeout for an instance that is never heard of again. Its lease lasts a minute. */
    static Claim claimAndVanish(Instance instance, String timer, String stage) {
        Poll poll = Polls.of(instance.definition(timer), 0, Set.of(stage), List.of(), 1, "vanished", ofMinutes(1));
        return Polls.run(instance.store(), poll).claims().get(0);
    }

    private static void onOwnThread(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
    }

    /** Returns the deliveries so far, such as {@code a at 5m} or {@code a warn at 3m}. */
    List<String> timeline() {
        return heard.stream().map(Heard::toString).toList();
    }

    <T> List<T> each(Function<SessionTimeoutEvent, T> property) {
        return heard.stream().map(Heard::event).map(property).toList();
    }

    /** Returns each delivery's payload and time, such as {@code first at 5m}. */
    List<String> payloadTimeline() {
        return heard.stream()
                .map(each -> text(each.event())
                        + each.toString().substring(each.event().sessionId().length()))
                .toList();
    }

    static String text(SessionTimeoutEvent event) {
        return event.payload(String.class);
    }

    static Instant at(Duration sinceOrigin) {
        return VirtualClock.ORIGIN.plus(sinceOrigin);
    }

    static void failIf(boolean condition) {
        if (condition) {
            throw new IllegalStateException("The chat service is down");
        }
    }

    static List<String> sessions(int count) {
        return IntStream.range(0, count).mapToObj(n -> "s" + n).toList();
    }

    /** Starts them in this order, without waiting for each. */
    static List<StartResult> startAll(SessionTimer timer, List<String> sessions, StartOptions options) {
        return joinAll(sessions.stream()
                .map(id -> timer.async().start(id, options).toCompletableFuture())
                .toList());
    }

    /** Starts sessions that are named after their group, such as {@code acme-0}. The group "none" stands for none. */
    static void startGroup(SessionTimer timer, String group, int count, Duration timeout) {
        StartOptions options = StartOptions.defaults().timeout(timeout);
        List<String> ids =
                IntStream.range(0, count).mapToObj(n -> group + "-" + n).toList();
        startAll(timer, ids, group.equals("none") ? options : options.group(group));
    }

    /** Returns the group of each delivery so far, for sessions of {@link #startGroup}. */
    List<String> groupsHeard() {
        return each(event -> event.sessionId().replaceFirst("-[0-9]+$", ""));
    }

    static <T> List<T> joinAll(List<CompletableFuture<T>> calls) {
        return calls.stream().map(CompletableFuture::join).toList();
    }
}
