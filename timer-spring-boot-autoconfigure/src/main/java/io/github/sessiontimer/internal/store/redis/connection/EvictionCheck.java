package io.github.sessiontimer.internal.store.redis.connection;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Warns if Redis is set to evict keys that have no time to live, such as those of timers. */
public final class EvictionCheck {

    private static final Log log = LogFactory.getLog(EvictionCheck.class);

    private static final Pattern EVICTS_ANY_KEY =
            Pattern.compile("^maxmemory_policy:(allkeys-\\S+)", Pattern.MULTILINE);

    private final Set<Node> checked = ConcurrentHashMap.newKeySet();

    /** Asks each server once. It reads {@code INFO}, which managed services allow where they block {@code CONFIG}. */
    public CompletableFuture<?> check(Node node) {
        if (!checked.add(node)) {
            return CompletableFuture.completedFuture(node);
        }
        return node.probe("INFO", redis -> redis.info("memory")).handle((info, failure) -> {
            if (failure != null) {
                notAnswered(node, Failures.ofCommand(failure));
                return node;
            }
            Matcher policy = EVICTS_ANY_KEY.matcher(info);
            if (policy.find()) {
                log.warn("Redis at " + node + " has maxmemory-policy " + policy.group(1) + ", and may evict "
                        + "timers when it is full. Set it to noeviction or to a volatile-* policy.");
            }
            return node;
        });
    }

    private void notAnswered(Node node, SessionTimerException failure) {
        // An unknown error may be a proxy's way to refuse INFO, so asking again would never end.
        if (failure instanceof TimerStoreUnavailableException
                && (Failures.errorReply(failure).isEmpty() || !Failures.mayHaveHappened(failure))) {
            checked.remove(node);
        } else {
            log.warn("Cannot check that Redis at " + node + " will not evict timers. " + failure.getMessage());
        }
    }
}
