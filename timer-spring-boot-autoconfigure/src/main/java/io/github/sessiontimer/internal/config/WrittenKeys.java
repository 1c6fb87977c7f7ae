package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Sorts all that is written under {@code session-timer} into sections, and refuses what fits none.
 *
 * <p>Spring Boot's own binding would pass over a typo, make a second timer {@code customeridle} of a variable that
 * overrides {@code customer-idle}, and ignore {@code SESSION_TIMER_TIMERS_CUSTOMERIDLE_TIMEOUT} altogether.
 */
final class WrittenKeys {

    private static final Log log = LogFactory.getLog(WrittenKeys.class);
    private static final String BY_NAME = "Declare each timer by its name, as in session-timer.timers.<name>.timeout.";

    private final Section root = new Section(WrittenKey.PREFIX, "", null);
    private final Map<String, Section> timersByUniformName = new TreeMap<>();
    private final Set<String> declaredInFiles;

    WrittenKeys(ConfigurableEnvironment environment) {
        List<WrittenKey> keys = WrittenKey.allIn(environment);
        timer(SessionTimerService.DEFAULT_TIMER);
        // The name is part of the keys in Redis, so the lowest source spells it and no override can change it.
        for (int i = keys.size() - 1; i >= 0; i--) {
            WrittenKey key = keys.get(i);
            if (key.namesTimer() && !key.variable()) {
                timer(key, 2);
            }
        }
        declaredInFiles = Set.copyOf(timersByUniformName.keySet());
        // Among variables, which come in no order, the spelling that shows the dashes wins.
        keys.stream()
                .filter(key -> key.namesTimer() && key.variable())
                .sorted(Comparator.comparingInt(this::endOfName).reversed())
                .forEach(key -> timer(key, endOfName(key)));
        for (WrittenKey key : keys) {
            if (key.namesTimer()) {
                int end = key.variable() ? endOfName(key) : 2;
                place(key, key.wordsFrom(end), timer(key, end), KnownKeys.TIMER);
            } else {
                place(key, key.words(), root, KnownKeys.ROOT);
            }
        }
    }

    Section root() {
        return root;
    }

    Collection<Section> timers() {
        return timersByUniformName.values();
    }

    private Section timer(WrittenKey key, int endOfName) {
        String name = nameIn(key, endOfName);
        if (key.name().matches(".*timers\\[[0-9]+].*")) {
            throw key.refuse("makes a list of the timers", BY_NAME);
        }
        if (!TimerDefinition.NAME.matcher(name).matches()) {
            throw key.refuse("names a timer '" + name + "'", Section.NAME_RULE);
        }
        return timer(name);
    }

    private Section timer(String name) {
        String prefix = WrittenKey.PREFIX + (name.contains(".") ? ".timers[" + name + "]" : ".timers." + name);
        return timersByUniformName.computeIfAbsent(KnownKeys.uniform(name), uniform -> new Section(prefix, name, root));
    }

    private static String nameIn(WrittenKey key, int end) {
        return String.join("-", key.words().subList(1, end));
    }

    /** A variable names the longest declared timer that fits, or else whatever stands before a known key. */
    private int endOfName(WrittenKey variable) {
        int words = variable.words().size();
        for (int end = words; end > 1; end--) {
            if (declaredInFiles.contains(KnownKeys.uniform(nameIn(variable, end)))) {
                return end;
            }
        }
        for (int end = 2; end < words; end++) {
            if (KnownKeys.TIMER.find(variable.wordsFrom(end)) != null) {
                return end;
            }
        }
        return Math.max(2, words - 1);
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
        Optional<String> nearest = known.nearest(words);
        KnownKeys.Key shared = KnownKeys.ROOT.find(words);
        KnownKeys.Key own = KnownKeys.TIMER.find(words);
        String fix;
        if (shared != null) {
            fix = "It applies to all timers: write %s.%s.".formatted(WrittenKey.PREFIX, shared.path());
        } else if (own != null) {
            fix = "It belongs to one timer: write %s.timers.<name>.%s.".formatted(WrittenKey.PREFIX, own.path());
        } else if (nearest.isPresent()) {
            fix = "Did you mean " + section.key(nearest.get()) + "?";
        } else {
            fix = keysUnder("", section, known);
        }
        return written.refuse("is an unknown key", fix);
    }

    private static String keysUnder(String group, Section section, KnownKeys known) {
        if (group.equals("timers")) {
            return BY_NAME;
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
