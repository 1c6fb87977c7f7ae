package io.github.sessiontimer.internal.store.redis.connection;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.lettuce.core.RedisCommandExecutionException;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts what Lettuce and Redis report by what a caller can do about it. */
public final class Failures {

    /** Errors with which Redis turns a script away before its first write, and that pass by themselves. */
    private static final Pattern PASSING = Pattern.compile(
            "\\b(LOADING|READONLY|TRYAGAIN|CLUSTERDOWN|MASTERDOWN|BUSY|NOREPLICAS|MISCONF|MOVED|ASK|EXPIRED)\\b");

    private static final Pattern DENIED_COMMAND = Pattern.compile("to run the '([a-z|]+)' command");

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
        return errorReply(failure).contains("UNPREPARED");
    }

    public static boolean mayHaveHappened(Throwable failure) {
        return ofCommand(failure) instanceof TimerStoreUnavailableException unavailable
                && unavailable.mayHaveHappened();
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
        if (!error.contains("WRONGTYPE") && PASSING.matcher(error).find()) {
            return new TimerStoreUnavailableException("Redis cannot take calls now: " + error, false, cause);
        }
        return new SessionTimerException("Redis refused the call: " + error, cause);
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
        return new SessionTimerException(
                "The Redis user lacks a right. Grant " + grant + " in its ACL, or what else Redis names: " + error,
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
