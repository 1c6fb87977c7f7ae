package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.calendar.CalendarTextException;
import io.github.sessiontimer.internal.calendar.ZoneText;
import io.github.sessiontimer.internal.config.CalendarKeys.Value;
import io.github.sessiontimer.internal.input.Limits;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.util.ResourceUtils;

/** Reads and checks the calendars under {@code session-timer.business-hours}. */
final class CalendarReader {

    private static final int MAX_MISTAKES_OF_A_LIST = 5;

    private final CalendarKeys keys;
    private final String name;
    private final Mistakes mistakes;

    private ZoneId zone = ZoneOffset.UTC;
    private boolean sound = true;

    private CalendarReader(CalendarKeys keys, String name, Mistakes mistakes) {
        this.keys = keys;
        this.name = name;
        this.mistakes = mistakes;
    }

    /** Leaves out the calendars that have a mistake. */
    static Map<String, BusinessHours> read(CalendarKeys keys, Mistakes mistakes) {
        Map<String, BusinessHours> calendars = new HashMap<>();
        for (String name : keys.names()) {
            new CalendarReader(keys, name, mistakes).read().ifPresent(calendar -> calendars.put(name, calendar));
        }
        return Map.copyOf(calendars);
    }

    private Optional<BusinessHours> read() {
        required("zone", "Set it to a zone such as Europe/Berlin.").stream()
                .findFirst()
                .ifPresent(value -> reads(value, text -> zone = ZoneText.read(text)));
        BusinessHours.Builder calendar = BusinessHours.in(zone);
        List<Value> open =
                required("open", "Without it the calendar never opens. Add a span such as \"mon-fri 09:00-17:00\".");
        readAsOneText(open, calendar::open);
        readAsOneText(keys.values(name, "closed"), calendar::closed);
        readAsOneText(keys.values(name, "special"), calendar::special);
        for (Value value : keys.values(name, "holidays")) {
            reads(value, text -> Stream.of(text.split("[,;]", 0)).forEach(calendar::holidays));
        }
        for (Value value : keys.values(name, "holidays-file")) {
            reads(value, text -> calendar.holidays(fileOf(value)));
        }
        try {
            return sound ? Optional.of(calendar.build()) : Optional.empty();
        } catch (CalendarTextException e) {
            report(new SetupException("%s.%s %s.".formatted(CalendarKeys.PREFIX, name, e.flaw()), e.fix()));
            return Optional.empty();
        }
    }

    /** Each entry is a line, because YAML cuts {@code [sat,sun 10:00-14:00]} and {@code [Dec 24, 2027]} at the comma. */
    private void readAsOneText(List<Value> values, Consumer<String> reader) {
        List<Value> rest = values;
        for (int found = 0; found < MAX_MISTAKES_OF_A_LIST && !rest.isEmpty(); found++) {
            try {
                reader.accept(rest.stream().map(Value::text).collect(Collectors.joining("\n")));
                return;
            } catch (CalendarTextException e) {
                Value flawed = rest.stream()
                        .flatMap(value -> value.text().lines().map(line -> value))
                        .toList()
                        .get(e.line());
                report(flawed, e);
                // The entries after it may have mistakes of their own.
                rest = rest.subList(rest.indexOf(flawed) + 1, rest.size());
            }
        }
    }

    private void reads(Value value, Consumer<String> reader) {
        try {
            reader.accept(value.text());
        } catch (CalendarTextException e) {
            report(value, e);
        } catch (SetupException e) {
            report(e);
        }
    }

    /** A name without a prefix is looked for on the class path, and then on the disk. */
    private static Resource fileOf(Value value) {
        String location = value.text().replaceAll("^[\"']|[\"']$", "");
        if (location.startsWith(ResourceUtils.CLASSPATH_URL_PREFIX)) {
            return new ClassPathResource(location.substring(ResourceUtils.CLASSPATH_URL_PREFIX.length()));
        }
        if (location.startsWith(ResourceUtils.FILE_URL_PREFIX)) {
            return new FileSystemResource(
                    location.substring(ResourceUtils.FILE_URL_PREFIX.length()).replace("%20", " "));
        }
        if (location.matches("[A-Za-z][A-Za-z*]+:.*")) {
            throw value.written()
                    .refuse(
                            "is no local file",
                            "Nothing is fetched. Save the calendar, and name it as in classpath:company.ics or file:/etc/company.ics.");
        }
        Resource onClassPath = new ClassPathResource(location);
        return onClassPath.exists() ? onClassPath : new FileSystemResource(location);
    }

    private void report(Value value, CalendarTextException mistake) {
        report(value.written().refuse(Limits.excerpt(mistake.flaw()), mistake.fix()));
    }

    private List<Value> required(String path, String fix) {
        List<Value> values = keys.values(name, path);
        if (values.isEmpty()) {
            report(new SetupException("%s.%s.%s is missing.".formatted(CalendarKeys.PREFIX, name, path), fix));
        }
        return values;
    }

    private void report(SetupException mistake) {
        sound = false;
        mistakes.add(mistake);
    }
}
