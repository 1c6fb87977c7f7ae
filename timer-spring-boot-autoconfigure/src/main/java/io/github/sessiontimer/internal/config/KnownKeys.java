package io.github.sessiontimer.internal.config;

import java.beans.PropertyDescriptor;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.ResolvableType;

/** The keys of a properties class. A look-up ignores case and punctuation, so every spelling of a key finds it. */
public final class KnownKeys {

    public static final KnownKeys ROOT = new KnownKeys(SessionTimerProperties.class);
    static final KnownKeys TIMER = new KnownKeys(NamedTimerProperties.class);

    private static final String ANY_INDEX = "[0]";

    private final Map<String, Key> keys = new TreeMap<>();

    KnownKeys(Class<?> properties) {
        addAll("", properties);
    }

    private void addAll(String prefix, Class<?> properties) {
        for (PropertyDescriptor property : BeanUtils.getPropertyDescriptors(properties)) {
            Method getter = property.getReadMethod();
            if (getter != null && getter.getDeclaringClass() != Object.class) {
                add(
                        prefix + DataObjectPropertyName.toDashedForm(property.getName()),
                        ResolvableType.forMethodReturnType(getter));
            }
        }
    }

    private void add(String path, ResolvableType type) {
        Key key = new Key(path, type.toClass());
        keys.put(uniform(path), key);
        if (key.type() == List.class) {
            add(path + ANY_INDEX, type.getGeneric(0));
        } else if (!key.takesValue() && key.type() != Map.class) {
            addAll(path + ".", key.type());
        }
    }

    public Collection<Key> all() {
        return keys.values();
    }

    /** Returns the key that these words spell, with their index if it is part of a list. */
    @Nullable
    Key find(List<String> words) {
        Key key = keys.get(uniform(words));
        String index = words.stream().filter(KnownKeys::isIndex).findFirst().orElse("0");
        return key == null ? null : new Key(key.path().replace(ANY_INDEX, "[" + index + "]"), key.type());
    }

    /** Returns the key that these words most likely misspell, if one is close enough. */
    Optional<String> nearest(List<String> words) {
        String written = uniform(words);
        return keys.entrySet().stream()
                .filter(known -> distance(known.getKey(), written) <= (written.length() < 6 ? 1 : 2))
                .min(Comparator.comparingInt(known -> distance(known.getKey(), written)))
                .map(known -> known.getValue().path());
    }

    /** Returns a key of a group that these words spell without the group, such as {@code retry.max-attempts}. */
    Optional<String> endingIn(List<String> words) {
        return all().stream()
                .map(Key::path)
                .filter(path -> uniform(path.substring(path.indexOf('.') + 1)).equals(uniform(words)))
                .findFirst();
    }

    static String uniform(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    private static String uniform(List<String> words) {
        return uniform(String.join(
                "", words.stream().map(word -> isIndex(word) ? "0" : word).toList()));
    }

    static boolean isIndex(String word) {
        return word.matches("[0-9]{1,6}");
    }

    /** Returns the Levenshtein distance: how many letters must be added, dropped or changed. */
    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int changed = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(changed, 1 + Math.min(row[j], row[j + 1]));
            }
        }
        return row[to.length()];
    }

    /** A key in its usual spelling, such as {@code retry.max-attempts}. */
    public record Key(String path, Class<?> type) {

        public boolean takesValue() {
            return type == Duration.class || BeanUtils.isSimpleValueType(type);
        }
    }
}
