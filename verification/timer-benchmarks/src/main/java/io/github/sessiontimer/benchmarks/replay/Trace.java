package io.github.sessiontimer.benchmarks.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The messages of some chats, at least one, by time. Those of one session keep the order of the file. */
record Trace(List<TraceMessage> messages) {

    private static final List<String> COLUMNS = List.of("second", "session", "sequence", "role");
    private static final int MAX_SESSION_BYTES = 512;
    private static final Pattern SECONDS =
            Pattern.compile("\\+?(\\d{1,10}([.,]\\d+)?|[.,]\\d+|\\d([.,]\\d+)?[eE][+-]?0?\\d)");
    private static final Pattern THOUSANDS_OR_FRACTION = Pattern.compile("\\+?[1-9]\\d{0,2}[.,]\\d{3}");

    static Trace read(Path file) {
        try {
            return parse(Files.readString(file));
        } catch (CharacterCodingException e) {
            throw new TraceException("it is not UTF-8 text. Save it as \"CSV UTF-8\".", e);
        } catch (IOException e) {
            throw new TraceException(Files.isRegularFile(file) ? "cannot read it: " + e : "there is no such file.", e);
        }
    }

    static Trace parse(String csv) {
        List<CsvTable.Row> rows = CsvTable.read(csv, COLUMNS);
        if (rows.isEmpty()) {
            throw new TraceException("there are no messages below the header.");
        }
        requirePlainSeconds(rows);
        List<TraceMessage> messages = new ArrayList<>();
        Map<String, TraceMessage> latest = new HashMap<>();
        for (CsvTable.Row row : rows) {
            TraceMessage message = new TraceMessage(time(row), session(row), sequence(row), isFromAgent(row));
            TraceMessage before = latest.put(message.session(), message);
            if (before != null && message.sequence() <= before.sequence()) {
                throw bad(row, "sequence", "is not above the session's last. Put each session's rows in order, once");
            }
            if (before != null && message.at().compareTo(before.at()) < 0) {
                throw bad(row, "second", "is before the session's last message. Put each session's rows in order");
            }
            messages.add(message);
        }
        messages.sort(Comparator.comparing(TraceMessage::at));
        return new Trace(messages);
    }

    Duration begin() {
        return messages.get(0).at();
    }

    Duration end() {
        return messages.get(messages.size() - 1).at();
    }

    long sessions() {
        return messages.stream().map(TraceMessage::session).distinct().count();
    }

    /** 1.234 is a fraction only if another row, such as 0.125 or 12.5, shows that the mark is a decimal one. */
    private static void requirePlainSeconds(List<CsvTable.Row> rows) {
        for (String mark : List.of(".", ",")) {
            List<CsvTable.Row> marked = rows.stream()
                    .filter(row -> cell(row, "second").contains(mark))
                    .toList();
            if (!marked.isEmpty()
                    && marked.stream()
                            .allMatch(row -> THOUSANDS_OR_FRACTION
                                    .matcher(cell(row, "second"))
                                    .matches())) {
                throw bad(marked.get(0), "second", "could be thousands or a fraction. Drop the mark, or add a final 0");
            }
        }
    }

    private static Duration time(CsvTable.Row row) {
        String seconds = cell(row, "second");
        if (!SECONDS.matcher(seconds).matches()) {
            throw bad(row, "second", "is not a number of seconds. Write it like 90 or 90.5");
        }
        BigDecimal value = new BigDecimal(seconds.replace(',', '.')).setScale(9, RoundingMode.HALF_UP);
        return Duration.ofSeconds(
                value.longValue(),
                value.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    }

    private static String session(CsvTable.Row row) {
        String session = cell(row, "session");
        if (session.isEmpty() || session.getBytes(UTF_8).length > MAX_SESSION_BYTES) {
            throw bad(row, "session", "is not an id. Give one of 1 to " + MAX_SESSION_BYTES + " bytes");
        }
        return session;
    }

    private static long sequence(CsvTable.Row row) {
        try {
            return Long.parseLong(cell(row, "sequence").replaceFirst("[.,]00?$", ""));
        } catch (NumberFormatException e) {
            throw bad(row, "sequence", "is not a whole number. Write it in digits alone, like 1200");
        }
    }

    private static boolean isFromAgent(CsvTable.Row row) {
        return switch (cell(row, "role").toLowerCase(Locale.ROOT)) {
            case "agent" -> true;
            case "customer" -> false;
            default -> throw bad(row, "role", "is unknown. Write agent or customer");
        };
    }

    private static String cell(CsvTable.Row row, String column) {
        return row.cells().get(COLUMNS.indexOf(column));
    }

    private static TraceException bad(CsvTable.Row row, String column, String problem) {
        return new TraceException("line %d: %s '%s' %s.".formatted(row.line(), column, cell(row, column), problem));
    }
}
