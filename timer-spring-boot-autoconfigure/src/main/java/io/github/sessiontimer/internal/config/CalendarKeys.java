package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The keys under {@code session-timer.business-hours}, sorted by calendar. Names follow the rules of timers' names: an
 * override may spell one differently, and does not rename it.
 */
final class CalendarKeys {

    static final String PREFIX = WrittenKey.PREFIX + ".business-hours";
    static final String BY_NAME =
            "Declare each calendar by its name, with the keys zone, open, closed, special, holidays and holidays-file, as in "
                    + PREFIX + ".<name>.zone.";

    private static final KnownKeys KNOWN = new KnownKeys(BusinessHoursProperties.class);

    private final Map<String, String> namesByIdentity = new HashMap<>();

    /** By the calendar's name and then the key's path, the entries from the source of highest precedence. */
    private final Map<String, Map<String, List<Value>>> calendars = new LinkedHashMap<>();

    /** Takes the keys in order of precedence, highest first. */
    CalendarKeys(List<WrittenKey> keys, Mistakes mistakes) {
        List<Value> values = new ArrayList<>();
        keys.stream().filter(CalendarKeys::covers).forEach(key -> mistakes.passes(() -> values.add(valueOf(key))));
        for (int i = values.size() - 1; i >= 0; i--) {
            if (!values.get(i).written().variable()) {
                nameOf(values.get(i));
            }
        }
        for (Value value : values) {
            List<Value> others = calendars
                    .computeIfAbsent(nameOf(value), name -> new HashMap<>())
                    .computeIfAbsent(value.path(), path -> new ArrayList<>());
            if (others.isEmpty()
                    || others.get(0).written().source().equals(value.written().source())) {
                mistakes.passes(() -> {
                    refuseSecondValue(value, others);
                    others.add(value);
                });
            }
        }
    }

    static boolean covers(WrittenKey key) {
        return startOfName(key) < key.words().size();
    }

    List<String> names() {
        return List.copyOf(calendars.keySet());
    }

    /** Returns the values of one key: one, or the entries of a list in their order. */
    List<Value> values(String calendar, String path) {
        return calendars.getOrDefault(calendar, Map.of()).getOrDefault(path, List.of()).stream()
                .filter(value -> !value.text().isEmpty())
                .sorted(Comparator.comparingInt(Value::index))
                .toList();
    }

    private String nameOf(Value value) {
        return namesByIdentity.computeIfAbsent(TimerSections.identity(value.calendar()), first -> value.calendar());
    }

    private static void refuseSecondValue(Value value, List<Value> others) {
        for (Value other : others) {
            if (!other.calendar().equals(value.calendar())) {
                throw value.written()
                        .refuse(
                                "repeats " + other.written()
                                        + ": names that differ only in case or punctuation are one calendar",
                                "Let the names differ in a letter or digit, or remove one key.");
            }
        }
    }

    /** Returns the index of the first word after {@code business-hours}, or the number of words for another key. */
    private static int startOfName(WrittenKey key) {
        List<String> words = key.words();
        for (int end = 1; end <= Math.min(2, words.size()); end++) {
            if (KnownKeys.uniform(String.join("", words.subList(0, end))).equals("businesshours")) {
                return end;
            }
        }
        return words.size();
    }

    private static Value valueOf(WrittenKey key) {
        List<String> words = key.wordsFrom(startOfName(key));
        int at = key.variable() ? Math.max(1, lastKnownWord(words)) : 1;
        String name = String.join("-", words.subList(0, at));
        if (at == words.size() || key.name().matches("(?i).*business.?hours\\[[0-9]+].*")) {
            throw key.refuse("is no key of a named calendar", BY_NAME);
        }
        if (!TimerDefinition.NAME.matcher(name).matches()) {
            throw key.refuse("names a calendar '" + name + "'", Section.NAME_RULE);
        }
        // A variable has two words for holidays-file.
        int end = at + 2 <= words.size() && isKeyOfTwoWords(words.subList(at, at + 2)) ? at + 2 : at + 1;
        List<String> word = words.subList(at, end);
        KnownKeys.Key known = KNOWN.find(word);
        List<String> rest = words.subList(end, words.size());
        if (known == null || (known.takesValue() && !rest.isEmpty())) {
            throw key.refuse(
                    "is an unknown key",
                    KNOWN.nearest(word)
                            .map(path -> "Did you mean %s.%s.%s?".formatted(PREFIX, name, path))
                            .orElse(BY_NAME));
        }
        boolean indexed = !rest.isEmpty() && KnownKeys.isIndex(rest.get(0));
        // YAML reads "mon-fri: 09:00-17:00" as a key and its value. Together they are the entry that was meant.
        List<String> labels = new ArrayList<>(rest.subList(indexed ? 1 : 0, rest.size()));
        if (labels.size() > 1 && key.name().matches(".*\\[[0-9]+]")) {
            labels.remove(labels.size() - 1);
        }
        String label = String.join(".", labels);
        if (!label.isEmpty() && (key.variable() || key.value().isEmpty())) {
            throw key.refuse("is no entry of a list", "Write the whole entry as the value, or remove it.");
        }
        String text = (label + " " + key.value()).strip();
        return new Value(key, name, known.path(), indexed ? Integer.parseInt(rest.get(0)) : 0, text);
    }

    private static boolean isKeyOfTwoWords(List<String> words) {
        return !KnownKeys.isIndex(words.get(1)) && KNOWN.find(words) != null;
    }

    /** In a variable, the calendar's name is all the words before the key. */
    private static int lastKnownWord(List<String> words) {
        for (int i = words.size() - 1; i > 0; i--) {
            if (KNOWN.find(List.of(words.get(i))) != null) {
                return i;
            }
        }
        return words.size() - 1;
    }

    /** One value of a calendar, with the calendar's name as this key spells it. */
    record Value(WrittenKey written, String calendar, String path, int index, String text) {}
}
