package io.github.sessiontimer.benchmarks.replay;

import io.github.sessiontimer.AsyncSessionTimer;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.benchmarks.replay.ImpliedTimeouts.Timeout;
import io.github.sessiontimer.benchmarks.replay.ReplayVerdict.Arrival;
import io.github.sessiontimer.benchmarks.subject.WallClock;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAccumulator;

/**
 * Plays a trace once. Messages go to two instances in turn and nothing waits for a reply, so those of one session race
 * each other, and only their sequence numbers keep them in order.
 */
final class TracePlayer {

    private static final long LEAD_MICROS = 100_000;
    private static final long LINGER_MICROS = 500_000;

    /** Longer than a lease, so that a timeout that is merely late is not called missing. */
    private static final long MAX_WAIT_MICROS = 20_000_000;

    private record Start(String session, long sequence) {}

    private final Trace trace;
    private final Duration timeout;
    private final double speed;
    private final Map<Start, Duration> deadlines = new HashMap<>();
    private final Queue<Arrival> arrivals = new ConcurrentLinkedQueue<>();
    private final LongAccumulator lagMicros = new LongAccumulator(Math::max, 0);
    private volatile long origin;

    TracePlayer(Trace trace, Duration timeout, double speed) {
        this.trace = trace;
        this.timeout = timeout;
        this.speed = speed;
        trace.messages()
                .forEach(message -> deadlines.put(
                        new Start(message.session(), message.sequence()),
                        message.at().plus(timeout)));
    }

    /** Returns what came, once any timer that was left running by mistake has had its time too. */
    List<Arrival> play(int timeoutsExpected) {
        try (RedisServer redis = RedisServer.start();
                ReplayInstance first = new ReplayInstance(redis, event -> note(event, 1));
                ReplayInstance second = new ReplayInstance(redis, event -> note(event, 2))) {
            first.warmUp();
            second.warmUp();
            sendAll(List.of(first.timer(), second.timer()));
            long end = onTheClock(trace.end().plus(timeout));
            WallClock.sleepUntil(end);
            do {
                WallClock.sleepUntil(WallClock.now() + LINGER_MICROS);
            } while (arrivals.size() < timeoutsExpected && WallClock.now() < end + MAX_WAIT_MICROS);
        }
        return List.copyOf(arrivals);
    }

    /** The longest time from a message's place in the replay to the reply to its call. */
    double lagMillis() {
        return lagMicros.get() / 1e3;
    }

    private void sendAll(List<AsyncSessionTimer> instances) {
        List<CompletableFuture<Void>> calls = new ArrayList<>();
        origin = WallClock.now() + LEAD_MICROS;
        for (TraceMessage message : trace.messages()) {
            long due = onTheClock(message.at());
            WallClock.sleepUntil(due);
            calls.add(send(message, instances.get(calls.size() % instances.size()))
                    .thenRun(() -> lagMicros.accumulate(WallClock.now() - due))
                    .toCompletableFuture());
        }
        calls.forEach(CompletableFuture::join);
    }

    private CompletionStage<?> send(TraceMessage message, AsyncSessionTimer timer) {
        if (!message.fromAgent()) {
            return timer.stop(message.session(), message.sequence());
        }
        long micros = onTheClock(message.at().plus(timeout)) - onTheClock(message.at());
        StartOptions options = StartOptions.defaults().timeout(Duration.ofNanos(micros * 1000));
        return timer.start(message.session(), options.sequence(message.sequence()));
    }

    /** The event's sequence number says which message started the timer, and so which timeout this is. */
    private void note(SessionTimeoutEvent event, int instance) {
        long now = WallClock.now();
        Duration at =
                deadlines.get(new Start(event.sessionId(), event.sequence().orElse(Long.MIN_VALUE)));
        arrivals.add(
                at == null
                        // No message started it. No timeout is implied at the trace's beginning, so it shows as extra.
                        ? new Arrival(new Timeout(event.sessionId(), trace.begin()), instance, 0)
                        : new Arrival(new Timeout(event.sessionId(), at), instance, (now - onTheClock(at)) / 1e3));
    }

    private long onTheClock(Duration traceTime) {
        Duration since = traceTime.minus(trace.begin());
        return origin + (long) ((since.toSeconds() * 1e6 + since.toNanosPart() / 1e3) / speed);
    }
}
