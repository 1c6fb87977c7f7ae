package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.retrying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.testing.JavaProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/**
 * An instance in a JVM of its own, configured by system properties. It reads {@code start <session> <millis>} and
 * {@code finish} from its input. A session's name says what its handler does: {@code slow} waits for {@code finish},
 * and {@code poison} kills the JVM.
 */
final class InstanceProcess {

    private static final CountDownLatch finish = new CountDownLatch(1);

    private InstanceProcess() {}

    public static void main(String[] args) throws IOException {
        Instance instance = start();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ", -1);
            if (words[0].equals("start")) {
                instance.timers().start(words[1], ofMillis(Long.parseLong(words[2])));
            } else {
                finish.countDown();
            }
        }
    }

    static Instance start() {
        Instance instance = new Instance(Map.of(), InstanceProcess::handle);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.out.println("closing");
            instance.close();
        }));
        System.out.println("ready at " + Instant.now());
        return instance;
    }

    /** Waits for the session's handler to begin in this process, and returns the event id. */
    static String awaitHandler(JavaProcess process, String sessionId) {
        String prefix = "began " + sessionId + " ";
        return process.awaitLine(prefix).substring(prefix.length());
    }

    private static void handle(SessionTimeoutEvent event) throws InterruptedException {
        System.out.println("began " + event.sessionId() + " " + event.eventId());
        if (event.sessionId().equals("poison")) {
            Runtime.getRuntime().halt(1);
        }
        if (event.sessionId().equals("slow")) {
            finish.await();
            System.out.println("current " + retrying(event::isCurrent));
        }
    }
}
