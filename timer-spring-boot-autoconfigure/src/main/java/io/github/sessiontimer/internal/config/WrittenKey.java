package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.internal.input.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.ObjectUtils;

/**
 * A key under {@code session-timer} as somebody typed it.
 *
 * @param words its parts after the prefix
 * @param variable whether it is an environment variable, in which an underscore may stand for a dot or a dash
 * @param value with placeholders resolved and no surrounding space
 */
record WrittenKey(String name, List<String> words, boolean variable, String value, PropertySource<?> source) {

    static final String PREFIX = "session-timer";

    // Configuration that was pasted from a web page often contains this invisible character.
    private static final String NO_BREAK_SPACE = "\u00A0";

    private static final Pattern VARIABLE = Pattern.compile("(?i)^SESSION[_-]?TIMER_(?=[^.]+$)");
    // A byte order mark sticks to the first key of a .properties file.
    private static final Pattern PROPERTY = Pattern.compile("(?i)^[^\\p{ASCII}]{0,3}session[_-]?timer(\\.|(?=\\[)|$)");
    private static final Pattern WORD = Pattern.compile("(?<=\\[)[^\\]]+|[^.\\[\\]]+");

    /** Returns the environment's keys under {@code session-timer}, highest precedence first. */
    static List<WrittenKey> allIn(ConfigurableEnvironment environment) {
        List<WrittenKey> keys = new ArrayList<>();
        environment.getPropertySources().forEach(source -> collect(source, environment, keys));
        return keys;
    }

    private static void collect(PropertySource<?> source, ConfigurableEnvironment environment, List<WrittenKey> keys) {
        if (source instanceof CompositePropertySource composite) {
            composite.getPropertySources().forEach(part -> collect(part, environment, keys));
            return;
        }
        for (String rawName : namesIn(source)) {
            String name = rawName.replace(NO_BREAK_SPACE, "");
            boolean variable = source instanceof SystemEnvironmentPropertySource
                    && VARIABLE.matcher(name).find();
            if (variable || PROPERTY.matcher(name).find()) {
                String rest = (variable ? VARIABLE : PROPERTY).matcher(name).replaceFirst("");
                String dotted = variable ? rest.toLowerCase(Locale.ROOT).replace('_', '.') : rest;
                List<String> words =
                        WORD.matcher(dotted).results().map(word -> word.group()).toList();
                String value = environment
                        .resolvePlaceholders(textOf(source.getProperty(rawName)))
                        .replace(NO_BREAK_SPACE, " ")
                        .strip();
                keys.add(new WrittenKey(rawName, words, variable, value, source));
            }
        }
    }

    private static List<String> namesIn(PropertySource<?> source) {
        if (source instanceof EnumerablePropertySource<?> enumerable) {
            return List.of(enumerable.getPropertyNames());
        }
        if (ConfigurationPropertySources.isAttachedConfigurationPropertySource(source)) {
            return List.of();
        }
        return KnownKeys.ROOT.all().stream()
                .map(key -> PREFIX + "." + key.path())
                .filter(source::containsProperty)
                .toList();
    }

    private static String textOf(@Nullable Object value) {
        return ObjectUtils.isEmpty(value) ? "" : String.valueOf(value);
    }

    boolean namesTimer() {
        return words.size() > 1 && KnownKeys.uniform(words.get(0)).equals("timers");
    }

    /** Returns whether the two give different values to one key of a timer, and spell its name differently. */
    boolean contradictsUnderAnotherName(WrittenKey other) {
        return namesTimer()
                && !variable
                && !other.variable
                && !words.get(1).equals(other.words.get(1))
                && !value.isEmpty()
                && !value.equals(other.value);
    }

    List<String> wordsFrom(int first) {
        return words.subList(first, words.size());
    }

    SetupException refuse(String flaw, String fix) {
        return new SetupException(this + " " + flaw + ".", fix);
    }

    @Override
    public String toString() {
        Origin origin = OriginLookup.getOrigin(source, name);
        String place = origin == null || variable ? source.getName() : origin.toString();
        return "'%s: %s' (from %s)".formatted(Limits.excerpt(name), Limits.excerpt(value), place);
    }
}
