package io.github.sessiontimer.benchmarks.soak.history;

import static java.lang.Integer.parseInt;
import static java.lang.Long.parseLong;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Joins the journals of one run. A line that it cannot read is an error, as it could hide a broken promise. */
final class HistoryReader {

    private record Running(Session session, HandlerRun run) {}

    private final Map<String, Session> sessions = new HashMap<>();
    private final List<Fault> faults = new ArrayList<>();
    private final Map<String, Running> running = new HashMap<>();
    private final Map<String, String> names = new HashMap<>();
    private final List<Suspension> suspensions = new ArrayList<>();
    private long servedCalls;

    SoakHistory read(Path directory) throws IOException {
        try (DirectoryStream<Path> journals = Files.newDirectoryStream(directory, "*" + Journal.SUFFIX)) {
            for (Path journal : journals) {
                readJournal(journal);
            }
        }
        for (Running cutOff : running.values()) {
            HandlerRun run = cutOff.run();
            cutOff.session().runs().add(run.ended(deathOf(run), HandlerRun.Exit.CUT_OFF, 0));
        }
        faults.sort(Comparator.comparingLong(Fault::beganAt));
        return new SoakHistory(sessions.values(), faults, suspensions, servedCalls);
    }

    private void readJournal(Path journal) throws IOException {
        String process = journal.getFileName().toString().replace(Journal.SUFFIX, "");
        String text = Files.readString(journal);
        // A kill can cut the last append short. Its writer never got to what that line announces.
        text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(line -> {
            try {
                accept(process, line.split(" ", -1));
            } catch (RuntimeException e) {
                throw new IllegalArgumentException("Cannot read this line of " + journal + ": " + line, e);
            }
        });
    }

    private void accept(String process, String[] field) {
        long at = parseLong(field[1]);
        switch (field[0]) {
            case "call" -> session(field[2]).calls().add(unansweredCall(at, field));
            case "answer" -> answer(session(field[2]).calls(), field[3], at, TimerCall.Answer.valueOf(field[4]));
            case "begin" ->
                running.put(process + " " + field[2], new Running(session(field[3]), begunRun(process, at, field)));
            case "end" -> {
                Running begun = Objects.requireNonNull(running.remove(process + " " + field[2]));
                begun.session()
                        .runs()
                        .add(begun.run().ended(at, HandlerRun.Exit.valueOf(field[3]), parseLong(field[4])));
            }
            case "fault" ->
                faults.add(
                        new Fault(parseInt(field[3]), Fault.Kind.valueOf(field[4]), field[5], at, parseLong(field[2])));
            case "suspension" -> suspensions.add(new Suspension(at, parseLong(field[2])));
            case "served" -> servedCalls++;
            default -> throw new IllegalArgumentException("Unknown kind of line");
        }
    }

    private TimerCall unansweredCall(long at, String[] field) {
        return new TimerCall(
                shared(field[3]),
                TimerCall.Operation.valueOf(field[4]),
                parseLong(field[5]),
                OwnStages.valueOf(field[8]),
                field[6],
                parseLong(field[7]),
                at,
                SoakHistory.NEVER,
                TimerCall.Answer.IN_DOUBT);
    }

    private HandlerRun begunRun(String process, long at, String[] field) {
        return new HandlerRun(
                process,
                shared(field[4]),
                parseInt(field[5]),
                field[6],
                parseLong(field[7]),
                parseInt(field[8]),
                field[9],
                parseLong(field[10]),
                parseLong(field[11]),
                at,
                at,
                HandlerRun.Exit.CUT_OFF,
                0);
    }

    private static void answer(List<TimerCall> calls, String timer, long at, TimerCall.Answer answer) {
        int last = calls.size() - 1;
        while (!calls.get(last).timer().equals(timer)) {
            last--;
        }
        calls.set(last, calls.get(last).answered(at, answer));
    }

    /** Keeps one copy of a name that millions of lines repeat. */
    private String shared(String name) {
        return names.computeIfAbsent(name, key -> key);
    }

    private Session session(String id) {
        return sessions.computeIfAbsent(id, key -> new Session(key, new ArrayList<>(2), new ArrayList<>(1)));
    }

    private long deathOf(HandlerRun run) {
        return faults.stream()
                .filter(fault ->
                        fault.kind() == Fault.Kind.KILL && fault.target().equals(run.instance()))
                .mapToLong(fault -> Math.max(fault.beganAt(), run.beganAt()))
                .findFirst()
                .orElse(SoakHistory.NEVER);
    }
}
