package io.github.sessiontimer.compatibility;

import static io.github.sessiontimer.compatibility.Messages.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.compatibility.Messages.Call;
import io.github.sessiontimer.compatibility.Messages.Heard;
import io.github.sessiontimer.compatibility.Messages.Letter;
import io.github.sessiontimer.compatibility.Messages.Message;
import io.github.sessiontimer.compatibility.Messages.Mishap;
import io.github.sessiontimer.compatibility.Messages.Operation;
import io.github.sessiontimer.compatibility.Messages.Reply;
import io.github.sessiontimer.compatibility.Messages.Start;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.RedisTopology;
import io.github.sessiontimer.testing.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.awaitility.core.ConditionTimeoutException;

/** A test's handle on a {@link TimerHost} in another JVM. */
final class RemoteHost implements AutoCloseable {

    /** Long enough for a JVM to start, and wait for old instances, on a loaded machine. */
    static final Duration WAIT_LIMIT = Duration.ofMinutes(3);

    private static final String ANY_TIMER = "default";

    private final Build build;
    private final JavaProcess process;
    private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
    private final Queue<Heard> heard = new ConcurrentLinkedQueue<>();
    private final Queue<String> log = new ConcurrentLinkedQueue<>();
    private boolean waitFailed;

    /** Returns at once, so that two hosts start side by side. The first call waits for the start. */
    RemoteHost(Build build, RedisTopology redis, Map<String, String> properties) {
        this(build, redis.properties(), properties);
    }

    RemoteHost(Build build, Map<String, String> redis, Map<String, String> properties) {
        this.build = build;
        this.process = build.jvm(TimerHost.class)
                .properties(redis)
                .properties(Map.of("spring.data.redis.client-name", build.name()))
                .properties(properties)
                .onLine(this::read)
                .start();
    }

    /** Waits for the start, and checks that the host has loaded the build that it was meant to. */
    void awaitStart() {
        String loaded = call(Operation.LIBRARY, ANY_TIMER, null, null, String.class);
        // The real paths are compared, as the JVM follows links.
        assertThat(build.library()).startsWith(Path.of(loaded));
    }

    /** Waits for a start-up that fails with this text. */
    void awaitFailure(String text) {
        Wait.until(build + " ends", WAIT_LIMIT, () -> !process.isAlive());
        assertThat(process.awaitExit()).isEqualTo(1);
        assertThat(log).anyMatch(line -> line.contains(text));
    }

    void freeze() {
        process.freeze();
    }

    void thaw() {
        process.thaw();
    }

    void beginDelivery() {
        run(Operation.BEGIN_DELIVERY, ANY_TIMER, null);
    }

    void onTimeout(String timer, String sessionId, Mishap mishap) {
        call(Operation.ON_TIMEOUT, timer, sessionId, mishap, Boolean.class);
    }

    StartResult start(String timer, String sessionId, StartOptions options) {
        return call(Operation.START, timer, sessionId, Start.of(options), StartResult.class);
    }

    void start(Backlog backlog) {
        run(Operation.START_BACKLOG, Backlog.TIMER, backlog);
    }

    StopResult stop(String timer, String sessionId) {
        return call(Operation.STOP, timer, sessionId, null, StopResult.class);
    }

    StopResult stop(String timer, String sessionId, long sequence) {
        return call(Operation.STOP, timer, sessionId, sequence, StopResult.class);
    }

    boolean pause(String timer, String sessionId) {
        return call(Operation.PAUSE, timer, sessionId, null, Boolean.class);
    }

    boolean resume(String timer, String sessionId) {
        return call(Operation.RESUME, timer, sessionId, null, Boolean.class);
    }

    /** Returns null if there is no such timer. */
    TimerStatus status(String timer, String sessionId) {
        return call(Operation.STATUS, timer, sessionId, null, TimerStatus.class);
    }

    long count(String timer) {
        return call(Operation.COUNT, timer, null, null, Long.class);
    }

    List<Letter> deadLetters(String timer) {
        return List.of(call(Operation.DEAD_LETTERS, timer, null, null, Letter[].class));
    }

    boolean replay(String timer, String sessionId) {
        return call(Operation.REPLAY, timer, sessionId, null, Boolean.class);
    }

    void suspendDelivery(String timer) {
        run(Operation.SUSPEND_DELIVERY, timer, null);
    }

    void resumeDelivery(String timer) {
        run(Operation.RESUME_DELIVERY, timer, null);
    }

    /** For a host that may crash before it answers. It takes no further calls. */
    void resumeDeliveryWithoutWaiting(String timer) {
        process.send(Messages.toLine(new Call(Operation.RESUME_DELIVERY, timer, null, null)));
    }

    long countInGroup(String timer, String group, TimerStatus.State state) {
        return call(Operation.COUNT_IN_GROUP, timer, group, state, Long.class);
    }

    List<String> history(String sessionId) {
        return List.of(call(Operation.HISTORY, ANY_TIMER, sessionId, null, String[].class));
    }

    void startInTransaction(String timer, String sessionId, boolean pinsRow) {
        call(Operation.START_IN_TRANSACTION, timer, sessionId, pinsRow, Boolean.class);
    }

    int outboxRows() {
        return call(Operation.OUTBOX_ROWS, ANY_TIMER, null, null, Integer.class);
    }

    List<Heard> heard() {
        return List.copyOf(heard);
    }

    List<Heard> heard(String timer) {
        return heard.stream().filter(event -> event.timer().equals(timer)).toList();
    }

    List<Heard> heard(String timer, String sessionId) {
        return heard(timer).stream()
                .filter(event -> event.sessionId().equals(sessionId))
                .toList();
    }

    /** Once one wait has failed, the others give up soon, so that a broken build does not take an hour to say so. */
    void await(String what, Callable<Boolean> condition) {
        Duration limit = waitFailed ? Duration.ofSeconds(8) : WAIT_LIMIT;
        try {
            Wait.until(what, limit, condition);
        } catch (ConditionTimeoutException e) {
            waitFailed = true;
            throw e;
        }
    }

    void awaitState(String timer, String sessionId, TimerStatus.State state, String stage) {
        await(sessionId + " is " + state + " in the stage " + stage, () -> {
            TimerStatus status = status(timer, sessionId);
            return status != null && status.state() == state && status.stage().equals(stage);
        });
    }

    /** Waits until the timer is gone and this host has heard it, and returns all its deliveries here. */
    List<Heard> awaitHandled(String timer, String sessionId) {
        // A listener reports before it returns, so its report comes before the answer that the timer is gone.
        await(sessionId + " is handled", () -> status(timer, sessionId) == null);
        return heard(timer, sessionId);
    }

    /** Waits for the end of the process, and for its last report. */
    void awaitExit() {
        process.awaitExit();
    }

    /** Shuts down in order, so that every listener that is going to run has reported. */
    void shutDown() {
        process.terminate();
        awaitExit();
    }

    @Override
    public void close() {
        process.close();
    }

    private void run(Operation operation, String timer, Object argument) {
        call(operation, timer, null, argument, Boolean.class);
    }

    private <T> T call(Operation operation, String timer, String sessionId, Object argument, Class<T> resultType) {
        Call call = new Call(operation, timer, sessionId, JSON.valueToTree(argument));
        process.send(Messages.toLine(call));
        Wait.until(build + " answers " + call, WAIT_LIMIT, () -> !replies.isEmpty() || !process.isAlive());
        Reply reply = replies.poll();
        assertThat(reply)
                .as("%s ended during %s. Its log is in the test's output.", build, call)
                .isNotNull();
        assertThat(reply.error()).as("The error of %s in %s", build, call).isNull();
        return JSON.convertValue(reply.value(), resultType);
    }

    private void read(String line) {
        if (!Messages.isMessage(line)) {
            log.add(line);
            System.out.println(build + ": " + line);
            return;
        }
        Message message = Messages.fromLine(line);
        if (message instanceof Heard event) {
            heard.add(event);
        } else {
            replies.add((Reply) message);
        }
    }
}
