package io.github.sessiontimer.server.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Finds the names under {@code timer-server.clients} and {@code timer-server.webhooks}, and reads their keys as text.
 * Spring's binding of whole objects would print a value that it refuses, and would miss {@code TIMER_SERVER_*}.
 */
final class Entries {

    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("timer-server");

    /** What Spring makes of the prefix of an environment variable. */
    private static final ConfigurationPropertyName VARIABLES = ConfigurationPropertyName.of("timer.server");

    private static final Map<String, List<String>> KEYS =
            Map.of("clients", List.of("token", "timers"), "webhooks", List.of("url", "secret", "timeout"));

    private static final Set<String> LISTS = Set.of("timers", "secret");

    /** One client or webhook. */
    record Entry(String section, String name, ConfigurationPropertyName prefix, Binder binder) {

        String path(String key) {
            return "timer-server." + section + "." + name + "." + key;
        }

        String text(String key) {
            return binder.bind(prefix.append(key), Bindable.of(String.class))
                    .orElseGet(() -> "")
                    .strip();
        }

        /** Returns null if the key is not set. */
        @Nullable
        List<String> list(String key) {
            return binder.bind(prefix.append(key), Bindable.listOf(String.class))
                    .orElse(null);
        }
    }

    private final Map<ConfigurationPropertyName, Entry> entries = new LinkedHashMap<>();
    private final Binder binder;
    private final List<String> mistakes;

    Entries(ConfigurableEnvironment environment, List<String> mistakes) {
        this.binder = Binder.get(environment);
        this.mistakes = mistakes;
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource keys) {
                keys.forEach(this::add);
            }
        }
    }

    List<Entry> under(String section) {
        return entries.values().stream()
                .filter(entry -> entry.section().equals(section))
                .toList();
    }

    private void add(ConfigurationPropertyName written) {
        ConfigurationPropertyName key = VARIABLES.isAncestorOf(written) ? ofVariable(written) : written;
        if (key == null || !ROOT.isAncestorOf(key)) {
            return;
        }
        String section = key.getElement(1, Form.UNIFORM);
        List<String> known = KEYS.get(section);
        int length = key.getNumberOfElements();
        if (known == null) {
            mistakes.add("%s is no key. Under timer-server there are clients and webhooks.".formatted(key));
        } else if (length > 3 && !isOneOf(known, key)) {
            mistakes.add("%s is no key. Each of the %s has %s. Write a name with a dot in brackets."
                    .formatted(key, section, String.join(", ", known)));
        } else if (length >= 3) {
            // The last source spells the name: a file comes after the environment, which may have lost its dashes.
            entries.put(key.chop(3), new Entry(section, key.getElement(2, Form.ORIGINAL), key.chop(3), binder));
        }
    }

    private static boolean isOneOf(List<String> known, ConfigurationPropertyName key) {
        String name = key.getElement(3, Form.UNIFORM);
        int length = key.getNumberOfElements();
        return known.contains(name) && (length == 4 || (length == 5 && LISTS.contains(name) && key.isNumericIndex(4)));
    }

    /** Returns null for a variable that only looks like ours, as Kubernetes sets {@code TIMER_SERVER_PORT}. */
    private static @Nullable ConfigurationPropertyName ofVariable(ConfigurationPropertyName variable) {
        List<String> words = IntStream.range(2, variable.getNumberOfElements())
                .mapToObj(i -> variable.getElement(i, Form.UNIFORM))
                .toList();
        int key = words.size() - (variable.isLastElementIndexed() ? 2 : 1);
        if (key < 2 || !KEYS.containsKey(words.get(0))) {
            return null;
        }
        return ROOT.append(words.get(0) + "." + String.join("-", words.subList(1, key)) + "." + words.get(key));
    }
}
