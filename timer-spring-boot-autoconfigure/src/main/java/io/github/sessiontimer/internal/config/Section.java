package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.internal.input.Limits;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.env.PropertySource;
import org.springframework.util.ClassUtils;

/**
 * The keys directly under {@code session-timer}, or those under one timer. A timer's section inherits the shared keys
 * that it does not set. A check that fails notes its mistake and gives a stand-in, so that the other keys are checked too.
 */
final class Section {

    static final String NAME_RULE = "Use 1 to 64 of A-Z, a-z, 0-9, '_', '.' and '-', beginning with a letter or digit.";

    private static final Pattern BARE_NUMBER = Pattern.compile("[+-]?[0-9][0-9.,_]*");

    private final String prefix;
    private final String name;
    private final @Nullable Section parent;
    private final Map<KnownKeys.Key, WrittenKey> keys = new LinkedHashMap<>();
    private final Map<String, PropertySource<?>> listSources = new HashMap<>();
    private final Mistakes mistakes;

    /** The paths whose values could not be read. That they then seem to be missing is no second mistake. */
    private final Set<String> unreadable = new HashSet<>();

    Section(String prefix, String name, @Nullable Section parent, Mistakes mistakes) {
        this.mistakes = mistakes;
        this.prefix = prefix;
        this.name = name;
        this.parent = parent;
    }

    String prefix() {
        return prefix;
    }

    String name() {
        return name;
    }

    String key(String path) {
        return prefix + "." + path;
    }

    /**
     * Call it with the keys of highest precedence first. As everywhere in Spring Boot, all the entries of a list come
     * from one source.
     */
    void add(KnownKeys.Key key, WrittenKey written) {
        String list = key.path().replaceFirst("\\[.*", "");
        if (listSources.computeIfAbsent(list, first -> written.source()).equals(written.source())) {
            WrittenKey earlier = keys.putIfAbsent(key, written);
            if (earlier != null && written.contradictsUnderAnotherName(earlier)) {
                throw written.refuse(
                        "contradicts " + earlier + ": names that differ only in case or punctuation are one timer",
                        "If they are two timers, let their names differ in a letter or digit. If not, remove one key.");
            }
        }
    }

    /** Returns whether this section itself gives the key a value. */
    boolean sets(String path) {
        return own(path) != null;
    }

    boolean setsOrInherits(String path) {
        return sets(path) || (parent != null && parent.sets(path));
    }

    private @Nullable WrittenKey own(String path) {
        return keys.entrySet().stream()
                .filter(entry -> entry.getKey().path().equals(path)
                        && !entry.getValue().value().isEmpty())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }

    /** Sets the inherited keys on the properties, then its own. A key without a value counts as not set. */
    <T> T bindTo(T properties) {
        if (parent != null) {
            parent.bindTo(properties);
        }
        Map<String, String> values = new LinkedHashMap<>();
        keys.forEach((key, written) -> {
            if (written.value().isEmpty()) {
                return;
            }
            if (mistakes.passes(() -> checkType(key, written))) {
                values.put("section." + key.path(), written.value());
            } else {
                unreadable.add(key.path());
            }
        });
        try {
            new Binder(new MapConfigurationPropertySource(values)).bind("section", Bindable.ofInstance(properties));
        } catch (BindException gap) {
            String list = gap.getName().subName(1).toString();
            if (unreadable.stream().noneMatch(path -> path.startsWith(list + "["))) {
                mistakes.add(new SetupException(
                        "The list " + key(list) + " has a gap.", "Number its entries 0, 1, 2 and so on."));
            }
        }
        return properties;
    }

    private static void checkType(KnownKeys.Key key, WrittenKey written) {
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(key.type());
        String value = written.value();
        if (value.matches("\".*\"|'.*'")) {
            throw written.refuse("has quotes in its value", "Remove them: outside YAML they are part of the value.");
        }
        if (type == Duration.class
                && !value.equals("0")
                && BARE_NUMBER.matcher(value).matches()) {
            String number = value.matches("[0-9]+") ? value : "90";
            throw written.refuse(
                    "is a duration without a unit",
                    "Add the unit: %1$ss for seconds, %1$sms for milliseconds or %1$sm for minutes.".formatted(number));
        }
        try {
            Object converted = ApplicationConversionService.getSharedInstance().convert(value, type);
            if (converted instanceof Duration span && (span.isNegative() || span.compareTo(Limits.MAX_SPAN) > 0)) {
                throw written.refuse("is out of range", "Use a duration of 0 to 10 years.");
            }
        } catch (ConversionException e) {
            throw written.refuse("cannot be read", "Write " + expected(type) + ".");
        }
    }

    private static String expected(Class<?> type) {
        if (type == Duration.class) {
            return "a whole number and one of the units ms, s, m, h and d, such as 90s, or ISO-8601, such as PT1M30S";
        }
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(choice -> choice.toString().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(", ", "one of: ", ""));
        }
        if (type == Boolean.class) {
            return "true or false";
        }
        return type == Double.class ? "a number, such as 200 or 0.5" : "a whole number";
    }

    /** Returns an error that names the key as it was written. An inherited key was written in the parent section. */
    SetupException refuse(String path, String flaw, String fix) {
        WrittenKey written = own(path);
        if (written != null) {
            return written.refuse(flaw, fix);
        }
        return parent != null && parent.sets(path)
                ? parent.refuse(path, flaw, fix)
                : new SetupException(key(path) + " " + flaw + ".", fix);
    }

    /** Notes the mistake that {@link #refuse} describes. */
    void report(String path, String flaw, String fix) {
        if (isReadable(path)) {
            mistakes.add(refuse(path, flaw, fix));
        }
    }

    /** Returns false if the key has a default in place of the value that was written, here or in the parent. */
    boolean isReadable(String path) {
        return (sets(path) || parent == null) ? !unreadable.contains(path) : parent.isReadable(path);
    }

    int inRange(String path, int value, int least, int most) {
        if (value < least || value > most) {
            String range = most == Integer.MAX_VALUE ? least + " or more" : least + " to " + most;
            report(path, "is out of range", "Use " + range + ".");
            return least;
        }
        return value;
    }

    int positive(String path, int value) {
        return inRange(path, value, 1, Integer.MAX_VALUE);
    }

    Duration positive(String path, Duration value) {
        if (value.toMillis() < 1) {
            report(path, "is out of range", "Use 1ms or more.");
        }
        return value;
    }
}
