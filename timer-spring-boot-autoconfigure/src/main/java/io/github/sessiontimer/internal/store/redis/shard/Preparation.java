package io.github.sessiontimer.internal.store.redis.shard;

import io.github.sessiontimer.internal.store.redis.connection.RedisSetupException;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * What prepare.lua found on a shard.
 *
 * @param layout the format and the shard count that the shard has recorded, or the empty string
 * @param generations as lib/generations.lua lists them, or the empty string if the shard cannot be used
 * @param denied the commands that the Redis user may not run
 */
public record Preparation(String layout, String epoch, String generations, List<String> denied) {

    private static final Log log = LogFactory.getLog(Preparation.class);

    static Preparation of(Reply reply) {
        return new Preparation(
                reply.text(1),
                reply.text(2),
                reply.text(3),
                IntStream.range(5, reply.size())
                        .mapToObj(reply::text)
                        .distinct()
                        .toList());
    }

    boolean isAbsent() {
        return layout.isEmpty() && denied.isEmpty();
    }

    /** Decides whether this instance may work with what was found. */
    public static final class Checks {

        /** What scripts/split-shard records in place of the shard count while it works. */
        private static final String SPLITTING = "splitting-";

        private final Keys keys;
        private final RedisStoreSettings settings;
        private final RedisLosses losses = new RedisLosses();
        private final AtomicBoolean warnedOfHints = new AtomicBoolean();

        public Checks(Keys keys, RedisStoreSettings settings) {
            this.keys = keys;
            this.settings = settings;
        }

        String epochOf(Preparation found) {
            checkRights(found.denied());
            checkLayout(found.layout());
            return found.epoch();
        }

        public RedisLosses losses() {
            return losses;
        }

        private void checkRights(List<String> denied) {
            if (denied.equals(List.of("PUBLISH"))) {
                if (!warnedOfHints.getAndSet(true)) {
                    log.warn("The Redis user may not run PUBLISH on " + keys.channel() + ", so a short timer may fire "
                            + "up to session-timer.poll-interval late. Grant +publish and &session-timer:*.");
                }
            } else if (!denied.isEmpty()) {
                String grants = ("+" + String.join(" +", denied)).toLowerCase(Locale.ROOT);
                throw RedisSetupException.failure(
                        "Redis does not let the timers' scripts run " + String.join(", ", denied) + ".",
                        "Grant " + grants
                                + " in the Redis user's ACL. If the service has disabled a command for all users, have"
                                + " it enabled: timers cannot work without it.",
                        null);
            }
        }

        private void checkLayout(String layout) {
            if (layout.equals(keys.layout())) {
                return;
            }
            String format = Keys.FORMAT + "/";
            if (!layout.startsWith(format)) {
                throw RedisSetupException.failure(
                        "The timers of namespace '%s' are stored in format '%s', but this version reads format %d."
                                .formatted(settings.namespace(), layout.replaceFirst("/.*", ""), Keys.FORMAT),
                        "Upgrade the starter, or choose another namespace.",
                        null);
            }
            String stored = layout.substring(format.length());
            if (stored.startsWith(SPLITTING)) {
                throw RedisSetupException.failure(
                        "The timers of namespace '%s' are being split into %s shards."
                                .formatted(settings.namespace(), stored.substring(SPLITTING.length())),
                        "Let scripts/split-shard finish, or run it again if it was interrupted.",
                        null);
            }
            throw RedisSetupException.failure(
                    "The timers of namespace '%s' are stored in %s shards, but session-timer.shards is %d."
                            .formatted(settings.namespace(), stored, settings.shards()),
                    ("Set it to %s, or choose another namespace. If it is not set, it is 1 on a single Redis and 16 on"
                                    + " Cluster. To go from one shard to many, see \"Moving to Cluster\" in docs/redis.md.")
                            .formatted(stored),
                    null);
        }
    }
}
