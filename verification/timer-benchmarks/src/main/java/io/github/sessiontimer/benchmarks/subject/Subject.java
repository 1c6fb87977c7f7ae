package io.github.sessiontimer.benchmarks.subject;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.function.Function;

/** Serves one system to the harness: a {@link Request} on each line of input, a reply on each line of output. */
public final class Subject {

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Timers timers;
    private final DeliveryLog deliveryLog;
    private final BulkLoad bulkLoad;
    private final StopStartLoad stopStartLoad;
    private final PacedLoad pacedLoad;
    private final OneSessionLoad oneSessionLoad;

    private Subject(Timers timers, DeliveryLog deliveryLog) {
        this.timers = timers;
        this.deliveryLog = deliveryLog;
        this.bulkLoad = new BulkLoad(timers);
        this.stopStartLoad = new StopStartLoad(timers);
        this.pacedLoad = new PacedLoad(timers);
        this.oneSessionLoad = new OneSessionLoad(timers);
    }

    /** Answers until the input ends, as it also does when the harness dies, and then ends the process. */
    public static void serve(Function<DeliveryLog, Timers> system) {
        PrintStream replies = System.out;
        System.setOut(System.err);
        DeliveryLog deliveryLog = new DeliveryLog();
        int status = 0;
        try (Timers timers = system.apply(deliveryLog)) {
            new Subject(timers, deliveryLog).answerAll(replies);
        } catch (IOException | RuntimeException | LinkageError e) {
            e.printStackTrace(System.err);
            status = 1;
        }
        System.exit(status);
    }

    private void answerAll(PrintStream replies) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            replies.println(JSON.writeValueAsString(replyTo(line)));
            replies.flush();
        }
    }

    private Map<String, Object> replyTo(String line) {
        try {
            pacedLoad.rethrowFailure();
            return Map.of("reply", JSON.readValue(line, Request.class).answer(this));
        } catch (Exception e) {
            e.printStackTrace(System.err);
            return Map.of("error", e.toString());
        }
    }

    Object answer(Request.Question question) {
        return switch (question) {
            case DELIVERY_COUNT -> deliveryLog.count();
            case DELIVERIES -> deliveryLog.drain();
            case COMPILER_MILLIS -> CompilerTime.millis();
            case HEAP_BYTES -> {
                ManagementFactory.getMemoryMXBean().gc();
                yield ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            }
        };
    }

    Grouping grouping() {
        return timers.grouping().orElseThrow();
    }

    BulkLoad bulkLoad() {
        return bulkLoad;
    }

    StopStartLoad stopStartLoad() {
        return stopStartLoad;
    }

    OneSessionLoad oneSessionLoad() {
        return oneSessionLoad;
    }

    PacedLoad pacedLoad() {
        return pacedLoad;
    }
}
