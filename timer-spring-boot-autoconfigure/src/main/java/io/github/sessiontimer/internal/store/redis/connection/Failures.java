package io.github.sessiontimer.internal.store.redis.connection;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.lettuce.core.RedisCommandExecutionException;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Sorts what Lettuce, Redis and proxies report by what a caller can do about it.
 *
 * <p>A command counts as not run only after an error that is known to prove it. Any other error leaves it in doubt: a
 * proxy that has given up on Redis answers with words of its own, and Redis may run the command all the same.
 */
public final class Failures {

    /** What comes before an error's code. Redis 6.2 puts the code of an error inside a script behind a hyphen. */
    private static final String BEFORE_CODE = "(?:^|^ERR |: -)";

    /** Errors that come before a script's first write, and that end without a change to the application. */
    private static final Pattern TEMPORARY_REFUSAL = Pattern.compile(BEFORE_CODE
            + "(?:LOADING|READONLY|TRYAGAIN|CLUSTERDOWN|MASTERDOWN|BUSY|NOREPLICAS|MISCONF|OOM|MOVED|ASK|NOSCRIPT"
            + "|NOAUTH|WRONGPASS|EXPIRED)\\b|while the cluster is down");

    /** Errors that will come again, however often the command is sent. */
    private static final Pattern LASTING_REFUSAL = Pattern.compile(BEFORE_CODE
            + "(?:UNPREPARED|WRONGTYPE|CROSSSLOT)\\b|(?i:(?:unknown|unsupported) (?:redis |valkey |sub)?command"
            + "|not allowed|not supported|cluster support disabled|same slot|wrong number of arguments)");

    /** The script's slot moved away while it ran, so it may have made some of its writes. */
    private static final Pattern SLOT_MOVED = Pattern.compile("non local key|slot not served|during rehashing");

    private static final Pattern RAISED_IN_LUA = Pattern.compile("user_script|Error (?:running|compiling) script");
    private static final Pattern UNPREPARED = Pattern.compile(BEFORE_CODE + "UNPREPARED\\b");
    private static final Pattern NEEDS_NEW_CONNECTION =
            Pattern.compile(BEFORE_CODE + "(?:READONLY|MASTERDOWN|NOAUTH|WRONGPASS)\\b");
    private static final Pattern DENIED_COMMAND = Pattern.compile("to run the '([a-z|]+)' command");

    /**
     * How Lettuce, the JDK and Netty's native transports report that the other side has closed a connection. Lettuce
     * misses its handshake handler if the connection is closed before it looks for it.
     */
    private static final Pattern HANG_UP = Pattern.compile(
            "Connection (?:disconnected|closed prematurely|reset)|RedisHandshakeHandler not registered");

    private Failures() {}

    public static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Returns the error that Redis answered with, or the empty string if it did not answer. */
    public static String errorReply(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof RedisCommandExecutionException) {
                return String.valueOf(cause.getMessage());
            }
        }
        return "";
    }

    public static boolean isUnprepared(Throwable failure) {
        return UNPREPARED.matcher(errorReply(failure)).find();
    }

    public static boolean mayHaveHappened(Throwable failure) {
        return ofCommand(failure) instanceof TimerStoreUnavailableException unavailable
                && unavailable.mayHaveHappened();
    }

    /**
     * Returns whether the command's connection should be replaced. A silent one may stay silent for ever, one to a
     * replica will not find the new primary, and one whose credentials have expired needs the current ones.
     */
    public static boolean needsNewConnection(Throwable failure) {
        String error = errorReply(failure);
        return error.isEmpty()
                ? !(unwrap(failure) instanceof SessionTimerException)
                : NEEDS_NEW_CONNECTION.matcher(error).find();
    }

    /** Returns whether the server closed the connection instead of answering. */
    static boolean isHangUp(Throwable failure) {
        return errorReply(failure).isEmpty()
                && HANG_UP.matcher(describe(failure)).find();
    }

    /** Translates the failure of a command that was handed to a connection. */
    public static SessionTimerException ofCommand(Throwable failure) {
        Throwable cause = unwrap(failure);
        if (cause instanceof SessionTimerException translated) {
            return translated;
        }
        String error = errorReply(cause);
        if (error.isEmpty()) {
            return new TimerStoreUnavailableException("Redis did not answer: " + describe(cause), true, cause);
        }
        if (error.startsWith("NOPERM")) {
            return denied(error, cause);
        }
        if (error.startsWith("NOTIME ")) {
            return RedisSetupException.failure(
                    "Timers go by the clock of Redis, but it does not let scripts run TIME: "
                            + error.substring("NOTIME ".length()) + ".",
                    "Have TIME enabled on this Redis, or keep the timers on another one.",
                    cause);
        }
        if (error.startsWith("UNNAMED ")) {
            return RedisSetupException.failure(
                    "This application has no name, so its timers would go to the namespace 'application'. Another one, "
                            + error.substring("UNNAMED ".length())
                            + ", has its timers there, and each would take the other's timeouts.",
                    "Set spring.application.name or session-timer.namespace. If this is that application with another"
                            + " main class, set session-timer.namespace to 'application'.",
                    cause);
        }
        if (error.contains("bad lua script for redis cluster")) {
            return RedisSetupException.failure(
                    "The proxy in front of Redis refuses the timers' scripts: " + error + ".",
                    "On Alibaba Cloud, set the instance's parameter script_check_enable to 0. The scripts pass every"
                            + " key in KEYS and keep to one slot, but that check accepts only a literal KEYS[n].",
                    cause);
        }
        if (TEMPORARY_REFUSAL.matcher(error).find()) {
            return new TimerStoreUnavailableException("Redis cannot take calls now: " + error, false, cause);
        }
        if (!SLOT_MOVED.matcher(error).find()
                && (LASTING_REFUSAL.matcher(error).find()
                        || RAISED_IN_LUA.matcher(error).find())) {
            return new SessionTimerException("Redis refused the call: " + error, cause);
        }
        return new TimerStoreUnavailableException("Redis, or a proxy in front of it, answered: " + error, true, cause);
    }

    static SessionTimerException ofConnect(String node, Throwable failure) {
        String error = errorReply(failure);
        if (error.startsWith("NOPERM")) {
            return denied(error, unwrap(failure));
        }
        return new TimerStoreUnavailableException(
                "Cannot connect to Redis at " + node + ": " + describe(failure), false, unwrap(failure));
    }

    public static TimerStoreUnavailableException closed(boolean mayHaveHappened) {
        return new TimerStoreUnavailableException("The timer store has been closed.", mayHaveHappened, null);
    }

    private static SessionTimerException denied(String error, Throwable cause) {
        Matcher command = DENIED_COMMAND.matcher(error);
        // Redis 6.2 does not name the subcommand.
        String grant = command.find()
                ? "+" + command.group(1).replaceFirst("^cluster$", "cluster|nodes")
                : (error.contains("channel") ? "&" : "~") + "session-timer:*";
        return RedisSetupException.failure(
                "The Redis user lacks a right.",
                "Grant " + grant + " in its ACL, or what else Redis names: " + error,
                cause);
    }

    private static String describe(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root.getMessage() == null ? root.getClass().getSimpleName() : root.getMessage();
    }
}
