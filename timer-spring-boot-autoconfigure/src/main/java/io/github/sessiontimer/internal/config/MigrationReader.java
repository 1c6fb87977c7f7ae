package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.internal.config.Settings.Adoption;
import io.github.sessiontimer.internal.config.Settings.KeyExpiry;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Reads and checks each timer's {@code adopt-from} and {@code key-expiry}. */
final class MigrationReader {

    private static final Log log = LogFactory.getLog(MigrationReader.class);

    private static final String OWN_KEYS = "session-timer:";

    private final List<Adoption> adoptions = new ArrayList<>();
    private final List<KeyExpiry> keyExpiries = new ArrayList<>();

    void read(Section section, TimerDefinition timer, SessionTimerProperties.Store store) {
        NamedTimerProperties properties = section.bindTo(new NamedTimerProperties());
        String oldSet = properties.getAdoptFrom();
        String prefix = properties.getKeyExpiry().getPrefix();
        boolean configureRedis = properties.getKeyExpiry().isConfigureRedis();
        if (oldSet != null && prefix != null) {
            section.report(
                    "adopt-from", "is set together with key-expiry.prefix", "Give each of them a timer of its own.");
        }
        if (oldSet != null) {
            checkOldSet(section, oldSet);
            adoptions.add(new Adoption(timer, oldSet));
        } else if (prefix != null) {
            checkForeign(section, "key-expiry.prefix", prefix);
            keyExpiries.add(new KeyExpiry(timer, prefix, configureRedis));
        }
        if (prefix == null && configureRedis) {
            section.report("key-expiry.prefix", "is missing", "Set it, or remove key-expiry.configure-redis.");
        }
        if (store == SessionTimerProperties.Store.MEMORY && (oldSet != null || prefix != null)) {
            log.warn(section.key(oldSet != null ? "adopt-from" : "key-expiry")
                    + " is ignored, as session-timer.store is memory.");
        }
    }

    private void checkOldSet(Section section, String key) {
        checkForeign(section, "adopt-from", key);
        for (Adoption other : adoptions) {
            if (other.key().equals(key)) {
                section.report(
                        "adopt-from",
                        "is also adopted by the timer '" + other.timer().name() + "'",
                        "Let one timer adopt the set.");
            }
        }
    }

    private static void checkForeign(Section section, String path, String key) {
        if (key.startsWith(OWN_KEYS)) {
            section.report(path, "names the starter's own keys", "Name keys that your application writes.");
        }
        if (key.contains("${")) {
            log.warn(section.key(path) + " is '" + key + "', with a placeholder that nothing resolves. It is taken"
                    + " as written, and probably matches no key.");
        }
    }

    List<Adoption> adoptions() {
        return List.copyOf(adoptions);
    }

    List<KeyExpiry> keyExpiries() {
        return List.copyOf(keyExpiries);
    }
}
