package io.github.sessiontimer.benchmarks.soak.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One process's part of the history. Each line is one unbuffered append, so the kernel has it before the process goes
 * on, and SIGKILL loses none. Any thread may write.
 */
public final class Journal implements AutoCloseable {

    public static final String NO_PAYLOAD = "-";

    static final String SUFFIX = ".history";

    // Not a channel, which an interrupted handler would close for everyone.
    private final FileOutputStream file;
    private final AtomicLong runs = new AtomicLong();

    public Journal(Path directory, String process) {
        try {
            file = new FileOutputStream(directory.resolve(process + SUFFIX).toFile(), true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static long now() {
        return micros(Instant.now());
    }

    public static long micros(Instant instant) {
        return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    }

    /** To be written before the call is made. Its answer is written apart. */
    public void call(String session, TimerCall call) {
        write(
                "call",
                call.madeAt(),
                session,
                call.timer(),
                call.operation(),
                call.timeout(),
                call.payload(),
                call.sequence(),
                call.ownStages());
    }

    public void answer(long at, String session, String timer, TimerCall.Answer answer) {
        write("answer", at, session, timer, answer);
    }

    /** Returns the number under which to write the run's end. */
    public long begin(String session, HandlerRun run) {
        long number = runs.incrementAndGet();
        write(
                "begin",
                run.beganAt(),
                number,
                session,
                run.timer(),
                run.stage(),
                run.eventId(),
                run.dueAt(),
                run.attempt(),
                run.payload(),
                run.sequence(),
                run.used());
        return number;
    }

    public void end(long at, long number, HandlerRun.Exit exit, long currentAt) {
        write("end", at, number, exit, currentAt);
    }

    /** Notes that the timer server has answered a call. */
    public void served(long at) {
        write("served", at);
    }

    public void suspension(Suspension suspension) {
        write("suspension", suspension.from(), suspension.to());
    }

    public void fault(Fault fault) {
        write("fault", fault.beganAt(), fault.endedAt(), fault.round(), fault.kind(), fault.target());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void write(Object... fields) {
        StringJoiner line = new StringJoiner(" ", "", "\n");
        for (Object field : fields) {
            line.add(field.toString());
        }
        try {
            file.write(line.toString().getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
