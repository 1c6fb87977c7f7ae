package io.github.sessiontimer.internal.store.redis.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.internal.store.redis.connection.RedisSetupException;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

        private final Keys keys;
        private final RedisStoreSettings settings;
        private final RedisLosses losses = new RedisLosses();
        private final AtomicBoolean warnedOfHints = new AtomicBoolean();
        private volatile LayoutHook hook = CompletableFuture::completedFuture;

        public Checks(Keys keys, RedisStoreSettings settings) {
            this.keys = keys;
            this.settings = settings;
        }

        public void onOtherLayout(LayoutHook newHook) {
            hook = newHook;
        }

        /** If the shard has another layout, lets the hook at it and looks again. */
        CompletableFuture<Preparation> afterHook(Preparation found, Supplier<CompletableFuture<Preparation>> look) {
            return found.layout().isEmpty() || found.layout().equals(keys.layout())
                    ? completedFuture(found)
                    : hook.found(found.layout()).thenCompose(over -> look.get());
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
            // While timers move, a layout goes on to say from where.
            Matcher stored = Pattern.compile("([12])/(\\d+)( from .*)?").matcher(layout);
            if (!stored.matches()) {
                throw RedisSetupException.failure(
                        "The timers of namespace '%s' are stored in format '%s', but this version reads format %d."
                                .formatted(settings.namespace(), layout.replaceFirst("/\\d+$", ""), Keys.FORMAT),
                        layout.startsWith("1/")
                                ? "Let the release that began this change finish it."
                                : "Upgrade the starter, or choose another namespace.",
                        null);
            }
            String shards = stored.group(2);
            if (stored.group(3) != null) {
                throw RedisSetupException.failure(
                        "The timers of namespace '%s' are being moved to %s shards, but session-timer.shards is %d."
                                .formatted(settings.namespace(), shards, settings.shards()),
                        "Set it to %s, which lets the move finish.".formatted(shards),
                        null);
            }
            throw RedisSetupException.failure(
                    "The timers of namespace '%s' are stored in %s shards, but session-timer.shards is %d."
                            .formatted(settings.namespace(), shards, settings.shards()),
                    ("Set it to %s. If it is not set, it is 1 on a single Redis and 16 on Cluster. To move the timers"
                                    + " instead, stop all instances and set session-timer.previous-shards to %s.")
                            .formatted(shards, shards),
                    null);
        }
    }
}
