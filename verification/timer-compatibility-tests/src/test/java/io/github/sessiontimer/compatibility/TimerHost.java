package io.github.sessiontimer.compatibility;

import static io.github.sessiontimer.compatibility.Messages.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.compatibility.Messages.Call;
import io.github.sessiontimer.compatibility.Messages.Letter;
import io.github.sessiontimer.compatibility.Messages.Message;
import io.github.sessiontimer.compatibility.Messages.Mishap;
import io.github.sessiontimer.compatibility.Messages.Reply;
import io.github.sessiontimer.compatibility.Messages.Start;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;

/**
 * A service that makes the calls that it reads from standard input. It runs on either build, so it may use only the
 * released API. It claims no timeouts until it is told to begin.
 */
@EnableAutoConfiguration
@Import({
    HostListeners.class,
    HostListeners.OfParkedStage.class,
    HostListeners.OfMigrations.class,
    HostListeners.OfSla.class,
    LaterFeatures.class
})
public class TimerHost implements ApplicationRunner {

    private final SessionTimerService timers;
    private final SessionTimerAdmin admin;
    private final HostListeners listeners;
    private final ObjectProvider<LaterFeatures> later;
    private final CountDownLatch mayDeliver = new CountDownLatch(1);

    TimerHost(
            SessionTimerService timers,
            SessionTimerAdmin admin,
            HostListeners listeners,
            ObjectProvider<LaterFeatures> later) {
        this.later = later;
        this.timers = timers;
        this.admin = admin;
        this.listeners = listeners;
    }

    public static void main(String[] args) {
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        SpringApplication.run(TimerHost.class, "--spring.config.name=timer-host");
    }

    static void send(Message message) {
        System.out.print(Messages.toLine(message) + "\n");
    }

    /** The starter claims nothing until this has returned. */
    @Override
    public void run(ApplicationArguments arguments) throws InterruptedException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        new Thread(() -> input.lines().forEach(this::answer), "calls").start();
        mayDeliver.await();
    }

    private void answer(String line) {
        try {
            send(new Reply(JSON.valueToTree(perform((Call) Messages.fromLine(line))), null));
        } catch (RuntimeException | LinkageError e) {
            e.printStackTrace(System.out);
            send(new Reply(null, e.toString()));
        }
    }

    private Object perform(Call call) {
        SessionTimer timer = timers.timer(call.timer());
        String id = call.sessionId();
        return switch (call.operation()) {
            case LIBRARY -> Build.loadedLibrary().toString();
            case BEGIN_DELIVERY -> done(mayDeliver::countDown);
            case ON_TIMEOUT -> done(() -> listeners.plan(call.timer(), id, argument(call, Mishap.class)));
            case START -> timer.start(id, argument(call, Start.class).options());
            case START_BACKLOG -> done(() -> start(timer, argument(call, Backlog.class)));
            case STOP ->
                call.argument().isNull()
                        ? timer.stop(id)
                        : timer.stop(id, call.argument().asLong());
            case PAUSE -> timer.pause(id);
            case RESUME -> timer.resume(id);
            case STATUS -> timer.status(id).orElse(null);
            case COUNT -> timer.count();
            case DEAD_LETTERS ->
                admin.deadLetters(call.timer(), 0).stream()
                        .map(TimerHost::letter)
                        .toList();
            case REPLAY -> admin.replay(call.timer(), id);
            case SUSPEND_DELIVERY -> done(() -> admin.suspendDelivery(call.timer()));
            case RESUME_DELIVERY -> done(() -> admin.resumeDelivery(call.timer()));
            case COUNT_IN_GROUP ->
                later.getObject().countInGroup(call.timer(), id, argument(call, TimerStatus.State.class));
            case HISTORY -> later.getObject().history(id);
            case START_IN_TRANSACTION ->
                done(() -> later.getObject()
                        .startInTransaction(call.timer(), id, call.argument().asBoolean()));
            case OUTBOX_ROWS -> later.getObject().outboxRows();
        };
    }

    private static void start(SessionTimer timer, Backlog backlog) {
        CompletableFuture.allOf(IntStream.range(backlog.from(), backlog.to())
                        .mapToObj(number -> timer.async()
                                .start(Backlog.sessionId(number), Duration.ZERO)
                                .toCompletableFuture())
                        .toArray(CompletableFuture[]::new))
                .join();
    }

    private static Letter letter(DeadLetter letter) {
        String payload = letter.payload().map(bytes -> new String(bytes, UTF_8)).orElse(null);
        return new Letter(
                letter.sessionId(), letter.eventId(), letter.failedAt(), letter.attempts(), letter.error(), payload);
    }

    private static <T> T argument(Call call, Class<T> type) {
        return JSON.convertValue(call.argument(), type);
    }

    private static Object done(Runnable action) {
        action.run();
        return true;
    }
}
