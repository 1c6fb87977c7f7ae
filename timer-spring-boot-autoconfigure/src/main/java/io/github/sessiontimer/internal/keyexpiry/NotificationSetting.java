package io.github.sessiontimer.internal.keyexpiry;

import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.store.redis.connection.Primary;
import java.util.concurrent.CompletionException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Redis's {@code notify-keyspace-events}. It is read only after a beacon has been missed.
 *
 * @param mayChange whether the application has opted in to {@code CONFIG SET}
 */
record NotificationSetting(boolean mayChange) {

    private static final Log log = LogFactory.getLog(KeyExpiries.class);

    private static final String NAME = "notify-keyspace-events";

    /** Returns null if the setting is right, or has been put right. */
    @Nullable
    SetupException fixOrExplain(Primary primary) {
        String wanted = "Ex";
        try {
            String flags = primary.config(NAME).join();
            wanted = withExpiries(flags);
            if (wanted.equals(flags)) {
                return null;
            }
            if (!mayChange) {
                return silent(
                        primary,
                        "Set %s to %s there, or let the starter do so with key-expiry.configure-redis: true."
                                .formatted(NAME, wanted));
            }
            primary.configure(NAME, wanted).join();
            log.info("Changed %s of Redis at %s from '%s' to '%s'.".formatted(NAME, primary.name(), flags, wanted));
            return null;
        } catch (CompletionException blocked) {
            return silent(
                    primary,
                    ("CONFIG is not available, so set %s to %s in the server's configuration or parameter group,"
                                    + " keeping the flags that it has.")
                            .formatted(NAME, wanted));
        }
    }

    /**
     * The flag E turns on the channels that are named after events. The flag x turns on the event of expiry, and A
     * includes x.
     */
    private static String withExpiries(String flags) {
        return flags + (flags.contains("E") ? "" : "E") + (flags.contains("x") || flags.contains("A") ? "" : "x");
    }

    private static SetupException silent(Primary primary, String fix) {
        return new SetupException(
                "key-expiry needs notifications of expired keys, but Redis at " + primary.name()
                        + " sent none for a probe key.",
                fix);
    }
}
