package io.github.sessiontimer.internal.config;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Sorts the keys under {@code session-timer} into a shared section and one for each timer, and refuses unknown keys.
 *
 * <p>Spring Boot's own binding would not do. It ignores a typo. It turns a variable that overrides
 * {@code customer-idle} into a second timer, {@code customeridle}. And it ignores
 * {@code SESSION_TIMER_TIMERS_CUSTOMERIDLE_TIMEOUT} altogether.
 */
final class WrittenKeys {

    private static final Log log = LogFactory.getLog(WrittenKeys.class);

    private final Section root;
    private final TimerSections timers;
    private final CalendarKeys calendars;

    WrittenKeys(ConfigurableEnvironment environment, Mistakes mistakes) {
        List<WrittenKey> keys = WrittenKey.allIn(environment);
        root = new Section(WrittenKey.PREFIX, "", null, mistakes);
        timers = new TimerSections(keys, root, mistakes);
        calendars = new CalendarKeys(keys, mistakes);
        keys.forEach(key -> mistakes.passes(() -> place(key)));
    }

    private void place(WrittenKey key) {
        if (key.namesTimer()) {
            place(key, key.wordsFrom(timers.endOfName(key)), timers.sectionOf(key), KnownKeys.TIMER);
        } else if (!CalendarKeys.covers(key)) {
            place(key, key.words(), root, KnownKeys.ROOT);
        }
    }

    Section root() {
        return root;
    }

    Collection<Section> timers() {
        return timers.all();
    }

    CalendarKeys calendars() {
        return calendars;
    }

    private static void place(WrittenKey written, List<String> words, Section section, KnownKeys known) {
        KnownKeys.Key key = known.find(words);
        if (key != null && key.takesValue()) {
            section.add(key, written);
        } else if (key != null || words.isEmpty()) {
            String group = key == null ? "" : key.path();
            if (!written.value().isEmpty()) {
                throw written.refuse("is a group of keys and takes no value", keysUnder(group, section, known));
            }
            if (key != null && key.type() == List.class) {
                section.add(key, written);
            }
        } else if (written.variable()
                && !written.namesTimer()
                && known.nearest(words).isEmpty()) {
            // Kubernetes, for one, sets SESSION_TIMER_PORT and more for any service named session-timer.
            log.warn("The environment variable " + written.name() + " is no setting of the timers, and is ignored");
        } else {
            throw unknown(written, words, section, known);
        }
    }

    private static SetupException unknown(WrittenKey written, List<String> words, Section section, KnownKeys known) {
        Optional<String> nearest = known.nearest(words).or(() -> known.endingIn(words));
        KnownKeys.Key shared = KnownKeys.ROOT.find(words);
        KnownKeys.Key own = KnownKeys.TIMER.find(words);
        String fix;
        if (shared != null && shared.path().equals("business-hours")) {
            fix = "A timer names its calendar with %s.".formatted(section.key("hours"));
        } else if (shared != null) {
            fix = "It applies to all timers: write %s.%s.".formatted(WrittenKey.PREFIX, shared.path());
        } else if (own != null) {
            fix = "It belongs to one timer: write %s.timers.<name>.%s.".formatted(WrittenKey.PREFIX, own.path());
        } else if (lacksTimers(written)) {
            fix = "Did you mean %s.timers.%s?".formatted(WrittenKey.PREFIX, String.join(".", words));
        } else if (nearest.isPresent()) {
            fix = "Did you mean " + section.key(nearest.get()) + "?";
        } else {
            fix = keysUnder("", section, known);
        }
        return written.refuse("is an unknown key", fix);
    }

    /** Returns whether the key is a name and then a key of a timer, such as {@code session-timer.idle.timeout}. */
    private static boolean lacksTimers(WrittenKey written) {
        return !written.namesTimer()
                && !written.variable()
                && KnownKeys.ROOT.nearest(written.words().subList(0, 1)).isEmpty()
                && KnownKeys.TIMER.find(written.wordsFrom(1)) != null;
    }

    private static String keysUnder(String group, Section section, KnownKeys known) {
        if (group.equals("timers")) {
            return TimerSections.BY_NAME;
        }
        if (group.equals("business-hours")) {
            return CalendarKeys.BY_NAME;
        }
        String anyElement = group.replaceAll("[0-9]+", "0");
        List<String> paths = known.all().stream()
                .filter(key -> key.takesValue() || key.type() == Map.class)
                .map(KnownKeys.Key::path)
                .filter(path -> path.startsWith(anyElement))
                .toList();
        return "Under %s, use one of: %s.".formatted(section.prefix(), String.join(", ", paths));
    }
}
