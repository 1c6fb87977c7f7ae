package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.engine.SummarizingLog.Kind;
import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Words what the engine logs about failures. Thread-safe.
 *
 * <p>A failed handler gets two lines. The first has the exception, and is written at once. The second says what becomes
 * of the timeout, and is written when the store has answered: only the store knows whether the timer was stopped
 * meanwhile.
 */
final class FailureLog {

    private final SummarizingLog log;
    private final LogContext logContext;

    FailureLog(SummarizingLog log, LogContext logContext) {
        this.log = log;
        this.logContext = logContext;
    }

    LogContext.Scope scopeOf(Delivery delivery) {
        return scopeOf(delivery.timer(), delivery.claim().lease().sessionId());
    }

    LogContext.Scope scopeOf(TimerDefinition timer, String sessionId) {
        return logContext.open(timer.name(), onOneLine(sessionId));
    }

    /** Called inside the delivery's {@linkplain #scopeOf scope}. Messages vary by session, so they make no new kind. */
    void handlerFailed(Delivery delivery, Throwable failure) {
        Claim claim = delivery.claim();
        String timer = delivery.timer().name();
        String sessionId = onOneLine(claim.lease().sessionId());
        List<Throwable> causes = Causes.of(failure);
        Throwable root = causes.get(causes.size() - 1);
        log.log(
                new Kind(
                        false,
                        "Handlers of timer '" + timer + "', stage '" + claim.stage() + "' failed with "
                                + root.getClass().getName()),
                sessionId,
                () -> "A handler failed: " + describe(timer, sessionId, claim.stage(), claim.attempt()),
                failure);
    }

    /** Says what has become of a timeout whose handler failed, and nothing about any other. */
    void settled(TimerDefinition timer, PendingSettlement pending, Outcome outcome) {
        Settlement settlement = pending.result.settlement();
        if (!(settlement instanceof Settlement.Retry || settlement instanceof Settlement.Bury)) {
            return;
        }
        String fate;
        String detail = "";
        if (outcome == Outcome.RETRIED && settlement instanceof Settlement.Retry retry) {
            fate = "is tried again";
            detail = " The wait is " + retry.delay() / 1000 + " ms, unless the timer is stopped or paused.";
        } else if (outcome == Outcome.DEAD && settlement instanceof Settlement.Bury bury) {
            fate = "becomes a dead letter";
            detail = " " + onOneLine(bury.error());
        } else if (outcome == Outcome.GIVEN_UP) {
            fate = "is given up, so that the next stage is on time";
            detail = settlement instanceof Settlement.Bury bury ? " " + onOneLine(bury.error()) : "";
        } else if (pending.sentBefore) {
            fate = "has an unknown outcome, as the store's answer was lost";
        } else if (outcome == Outcome.LEASE_LOST) {
            fate = "had lost its lease, and may have gone to another instance";
        } else {
            fate = "gets no retry, as its timer was stopped or started anew";
        }
        String sessionId = onOneLine(pending.lease().sessionId());
        String subject = describe(timer.name(), sessionId, pending.stage, pending.attempt);
        logFate(timer, sessionId, outcome == Outcome.DEAD, fate, subject + "." + detail);
    }

    void hoursFailed(TimerDefinition timer, PendingSettlement pending, Throwable failure) {
        String sessionId = onOneLine(pending.lease().sessionId());
        String subject = describe(timer.name(), sessionId, pending.stage, pending.attempt);
        Kind kind = new Kind(false, "Timeouts of timer '" + timer.name() + "' failed for want of their business hours");
        try (LogContext.Scope unused = logContext.open(timer.name(), sessionId)) {
            log.log(kind, sessionId, () -> "The next deadline cannot be worked out: " + subject, failure);
        }
    }

    /** For a dead letter that the store made by its own decision. */
    void buriedByStore(TimerDefinition timer, Poll.Burial burial) {
        String sessionId = onOneLine(burial.sessionId());
        String text = "timer '" + timer.name() + "', session '" + sessionId + "'. " + burial.error();
        logFate(timer, sessionId, true, "becomes a dead letter", text);
    }

    private void logFate(TimerDefinition timer, String sessionId, boolean isError, String fate, String text) {
        Kind kind = new Kind(isError, "A failed timeout of timer '" + timer.name() + "' " + fate);
        try (LogContext.Scope unused = logContext.open(timer.name(), sessionId)) {
            log.log(kind, sessionId, () -> "A failed timeout " + fate + ": " + text, null);
        }
    }

    void noticeFailed(TimerDefinition timer, String sessionId, String how, @Nullable Throwable failure) {
        String text = "A DeadLetterEvent of timer '" + timer.name() + "' " + how;
        String session = onOneLine(sessionId);
        log.log(new Kind(false, text), session, () -> text + ": session '" + session + "'.", failure);
    }

    /** Leaves out an outage, which the store itself logs once for all timers. */
    void storeFailed(String message, Throwable failure) {
        if (!(failure instanceof TimerStoreUnavailableException)) {
            log.log(new Kind(true, message + " " + failure), null, () -> message, failure);
        }
    }

    void pollerFailed(Throwable failure) {
        Kind kind =
                new Kind(true, "The poller failed with " + failure.getClass().getName());
        log.log(kind, null, () -> "The poller failed, and goes on.", failure);
    }

    private static String describe(String timer, String sessionId, String stage, int attempt) {
        return "timer '" + timer + "', session '" + sessionId + "', stage '" + stage + "', attempt " + attempt;
    }

    /** Line breaks in a user's text must not become lines of the log. Copies only text that has control characters. */
    private static String onOneLine(String text) {
        String line = text;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c) || c == '\u2028' || c == '\u2029') {
                line = line.replace(c, '\uFFFD');
            }
        }
        return line;
    }
}
