package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.input.Limits;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The section of each declared timer, and which of them a key belongs to.
 *
 * <p>Case and punctuation do not tell timers apart, so that {@code agentReply} overrides {@code agent-reply}. The
 * exception is punctuation between two digits: {@code sla-1-5} and {@code sla-15} are two timers.
 */
final class TimerSections {

    static final String BY_NAME = "Declare each timer by its name, as in session-timer.timers.<name>.timeout.";

    private static final Log log = LogFactory.getLog(TimerSections.class);

    private final Section root;
    private final Mistakes mistakes;
    private final Map<String, Section> byIdentity = new TreeMap<>();
    private final Set<Section> declaredInFiles;

    /** Takes the keys in order of precedence, highest first. */
    TimerSections(List<WrittenKey> keys, Section root, Mistakes mistakes) {
        this.mistakes = mistakes;
        this.root = root;
        declare(SessionTimerService.DEFAULT_TIMER);
        List<WrittenKey> properties = keys.stream()
                .filter(key -> key.namesTimer() && !key.variable())
                .filter(key -> mistakes.passes(() -> checkName(key, nameIn(key, 2))))
                .toList();
        // The first spelling becomes the timer's name, which is part of its keys in Redis. Going from the lowest
        // precedence up keeps an override from renaming the timer.
        for (int i = properties.size() - 1; i >= 0; i--) {
            sectionOf(properties.get(i));
        }
        warnOfSecondSpellings(properties);
        declaredInFiles = Set.copyOf(byIdentity.values());
        // Variables come in no order. AGENT_REPLY goes before AGENTREPLY, so that the timer's name gets its dash.
        keys.stream()
                .filter(key -> key.namesTimer() && key.variable())
                .filter(key -> mistakes.passes(() -> endOfName(key)))
                .sorted(Comparator.comparingInt(this::endOfName).reversed())
                .forEach(key -> mistakes.passes(() -> sectionOf(key)));
    }

    Collection<Section> all() {
        return byIdentity.values();
    }

    /** Returns the section of the timer that the key names, and declares that timer if it is new. */
    Section sectionOf(WrittenKey key) {
        String name = nameIn(key, endOfName(key));
        checkName(key, name);
        Section known = find(key, name);
        return known != null ? known : declare(name);
    }

    private static void checkName(WrittenKey key, String name) {
        if (key.name().matches(".*timers\\[[0-9]+].*")) {
            throw key.refuse("makes a list of the timers", BY_NAME);
        }
        if (!TimerDefinition.NAME.matcher(name).matches()) {
            throw key.refuse("names a timer '" + Limits.excerpt(name) + "'", Section.NAME_RULE);
        }
    }

    /**
     * Returns the index of the first word after the timer's name. In a variable, the name can be several words. It is
     * then the longest declared name that fits, or else all the words before a known key.
     */
    int endOfName(WrittenKey key) {
        if (!key.variable()) {
            return 2;
        }
        int words = key.words().size();
        for (int end = words; end > 1; end--) {
            Section known = find(key, nameIn(key, end));
            if (known != null && declaredInFiles.contains(known)) {
                return end;
            }
        }
        for (int end = 2; end < words; end++) {
            if (KnownKeys.TIMER.find(key.wordsFrom(end)) != null) {
                return end;
            }
        }
        return Math.max(2, words - 1);
    }

    private @Nullable Section find(WrittenKey key, String name) {
        Section same = byIdentity.get(identity(name));
        if (same != null || !key.variable() || name.contains("-")) {
            return same;
        }
        // Spring Boot's own form of a variable drops every dash, so SLA15 may stand for sla-1-5.
        List<Section> candidates = byIdentity.values().stream()
                .filter(timer -> KnownKeys.uniform(timer.name()).equals(KnownKeys.uniform(name)))
                .toList();
        if (candidates.size() > 1) {
            throw key.refuse(
                    "could mean any of the timers "
                            + candidates.stream().map(Section::name).toList(),
                    "Write an underscore for each dash or dot in the timer's name.");
        }
        return candidates.isEmpty() ? null : candidates.get(0);
    }

    private Section declare(String name) {
        String prefix = WrittenKey.PREFIX + (name.contains(".") ? ".timers[" + name + "]" : ".timers." + name);
        Section section = new Section(prefix, name, root, mistakes);
        byIdentity.put(identity(name), section);
        return section;
    }

    /** Another source may spell a name differently to override it. Within one source, two timers may be meant. */
    private void warnOfSecondSpellings(List<WrittenKey> properties) {
        record TimerInSource(String timer, String source) {}
        Map<TimerInSource, Set<String>> spellings = new HashMap<>();
        for (WrittenKey key : properties) {
            TimerInSource place =
                    new TimerInSource(sectionOf(key).name(), key.source().getName());
            spellings.computeIfAbsent(place, first -> new TreeSet<>()).add(nameIn(key, 2));
        }
        spellings.forEach((place, names) -> {
            if (names.size() > 1) {
                log.warn("The names %s in %s differ only in case or punctuation, so they are one timer, '%s'."
                        .formatted(names, place.source(), place.timer()));
            }
        });
    }

    private static String nameIn(WrittenKey key, int end) {
        return String.join("-", key.words().subList(1, end));
    }

    /** Returns what all spellings of one timer's name have in common. */
    static String identity(String name) {
        return Arrays.stream(name.split("(?<=[0-9])[_.-]+(?=[0-9])"))
                .map(KnownKeys::uniform)
                .collect(Collectors.joining("-"));
    }
}
