package io.github.sessiontimer.benchmarks.soak.history;

import static java.lang.Long.parseLong;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Joins the journals of one run. A line that it cannot read is an error, as it could hide a broken promise. */
final class HistoryReader {

    private record Running(Session session, Delivery delivery) {}

    private final Map<String, Session> sessions = new HashMap<>();
    private final List<Fault> faults = new ArrayList<>();
    private final Map<String, Running> running = new HashMap<>();

    History read(Path directory) throws IOException {
        try (DirectoryStream<Path> journals = Files.newDirectoryStream(directory, "*" + Journal.SUFFIX)) {
            for (Path journal : journals) {
                readJournal(journal);
            }
        }
        for (Running cutOff : running.values()) {
            Delivery delivery = cutOff.delivery();
            cutOff.session().deliveries().add(delivery.ended(deathOf(delivery), Delivery.Ending.CUT_OFF, 0));
        }
        return new History(sessions.values(), faults);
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
            case "call" -> {
                Call.Operation operation = Call.Operation.valueOf(field[3]);
                Call call = new Call(operation, parseLong(field[4]), field[5], at, History.NEVER, Call.Answer.IN_DOUBT);
                session(field[2]).calls().add(call);
            }
            case "answer" -> {
                List<Call> calls = session(field[2]).calls();
                calls.add(calls.remove(calls.size() - 1).answered(at, Call.Answer.valueOf(field[3])));
            }
            case "begin" -> {
                int attempt = Integer.parseInt(field[6]);
                Delivery delivery = new Delivery(
                        process, field[4], parseLong(field[5]), attempt, field[7], at, at, Delivery.Ending.CUT_OFF, 0);
                running.put(process + " " + field[2], new Running(session(field[3]), delivery));
            }
            case "end" -> {
                Running begun = Objects.requireNonNull(running.remove(process + " " + field[2]));
                Delivery delivery = begun.delivery().ended(at, Delivery.Ending.valueOf(field[3]), parseLong(field[4]));
                begun.session().deliveries().add(delivery);
            }
            case "fault" -> faults.add(new Fault(Fault.Kind.valueOf(field[3]), field[4], at, parseLong(field[2])));
            default -> throw new IllegalArgumentException("Unknown kind of line");
        }
    }

    private Session session(String id) {
        return sessions.computeIfAbsent(id, key -> new Session(key, new ArrayList<>(2), new ArrayList<>(1)));
    }

    private long deathOf(Delivery delivery) {
        return faults.stream()
                .filter(fault ->
                        fault.kind() == Fault.Kind.KILL && fault.target().equals(delivery.instance()))
                .mapToLong(fault -> Math.max(fault.beganAt(), delivery.beganAt()))
                .findFirst()
                .orElse(History.NEVER);
    }
}
