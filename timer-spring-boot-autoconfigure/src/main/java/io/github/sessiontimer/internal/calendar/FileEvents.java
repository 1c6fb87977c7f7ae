package io.github.sessiontimer.internal.calendar;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.fortuna.ical4j.data.CalendarParserImpl;
import net.fortuna.ical4j.data.ContentHandler;
import net.fortuna.ical4j.data.ParserException;
import net.fortuna.ical4j.data.UnfoldingReader;
import org.springframework.core.io.Resource;

/**
 * Collects the events that ical4j's parser finds in a file. Its model is not built, so no time zone is registered or
 * fetched, and a flaw in a property that closes nothing does no harm.
 */
final class FileEvents implements ContentHandler {

    /** Holds an event's lines that are no property, such as the rest of a description that was not folded. */
    static final String STRAY_LINE = "NO-PROPERTY";

    /** Is there if an event replaces not only one occurrence of another, but the later ones too. */
    static final String RANGE = "RANGE";

    private static final int MAX_BYTES = 5 * 1024 * 1024;
    private static final Pattern PROPERTY_OR_FOLD = Pattern.compile("[ \t]|[^;:\"]+(:|; ?[\\w-]+=)");

    private final List<Event> events = new ArrayList<>();
    private final Deque<String> components = new ArrayDeque<>();

    private String property = "";

    private FileEvents() {}

    static List<Event> in(Resource file) {
        FileEvents handler = new FileEvents();
        try (InputStream in = file.getInputStream()) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new CalendarTextException("is larger than 5 MB", "Export only the days that are closed.");
            }
            // The parser wants a line's end after the last line, and stumbles over empty lines.
            String text = new String(bytes, UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .map(line -> line.matches("(?i)(BEGIN|END):\\w+\\s*")
                            ? line.strip().toUpperCase(Locale.ROOT)
                            : line)
                    // The parser would take the next line for the rest of a stray one, and so lose a date or a rule.
                    .map(line -> PROPERTY_OR_FOLD.matcher(line).lookingAt() ? line : STRAY_LINE + ":" + line)
                    .collect(Collectors.joining("\r\n", "", "\r\n"));
            if (!text.contains("BEGIN:VCALENDAR")) {
                throw new CalendarTextException(
                        "is no iCalendar file, as it has no line BEGIN:VCALENDAR",
                        "Export the calendar as .ics, in UTF-8. A list of dates goes under closed.");
            }
            new CalendarParserImpl(true).parse(new UnfoldingReader(new StringReader(text), true), handler);
        } catch (IOException e) {
            throw new CalendarTextException(
                    file.exists() ? "cannot be read: " + e.getMessage() : "does not exist",
                    "Name an .ics file, as in classpath:company.ics or file:/etc/company.ics.");
        } catch (ParserException e) {
            throw new CalendarTextException(
                    "is no valid iCalendar file: " + CalendarTextException.quote(String.valueOf(e.getMessage())),
                    "Mend it there, or export it again.");
        }
        return handler.events;
    }

    @Override
    public void startComponent(String name) {
        if (components.size() > 10) {
            throw new IllegalArgumentException("BEGIN without END");
        }
        components.push(name);
        if (name.equals("VEVENT")) {
            events.add(new Event(new HashMap<>()));
        }
    }

    @Override
    public void endComponent(String name) {
        components.pop();
    }

    @Override
    public void startProperty(String name) {
        property = name.strip().toUpperCase(Locale.ROOT);
    }

    @Override
    public void propertyValue(String value) {
        keep(property, value);
    }

    private void keep(String name, String value) {
        if ("VEVENT".equals(components.peek()) && !value.isBlank()) {
            events.get(events.size() - 1)
                    .properties()
                    .computeIfAbsent(name, first -> new ArrayList<>())
                    .add(value.strip());
        }
    }

    @Override
    public void startCalendar() {}

    @Override
    public void endCalendar() {}

    @Override
    public void endProperty(String name) {}

    @Override
    public void parameter(String name, String value) {
        if (name.equalsIgnoreCase(RANGE)) {
            keep(RANGE, value);
        }
    }

    /** The values of an event's properties. Empty ones are left out. */
    record Event(Map<String, List<String>> properties) {

        List<String> all(String name) {
            return properties.getOrDefault(name, List.of());
        }

        /** Returns the empty text if there is none. */
        String first(String name) {
            return all(name).isEmpty() ? "" : all(name).get(0);
        }

        @Override
        public String toString() {
            return CalendarTextException.quote(first(all("SUMMARY").isEmpty() ? "UID" : "SUMMARY")) + " of "
                    + CalendarTextException.quote(first("DTSTART"));
        }
    }
}
