package io.github.sessiontimer.internal.engine.log;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.host.LogContext;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.github.sessiontimer.internal.engine.host.Timeout;
import io.github.sessiontimer.internal.engine.log.SummarizingLog.Kind;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Words what the engine logs about failures. Thread-safe.
 *
 * <p>A failed handler gets two lines. The first has the exception, and is written at once. The second says what becomes
 * of the timeout, and is written when the store has answered: only the store knows whether the timer was stopped
 * meanwhile.
 */
public final class FailureLog {

    private final SummarizingLog log;
    private final LogContext logContext;
    private final Consumer<Throwable> onFailure;

    public FailureLog(SummarizingLog log, LogContext logContext, Consumer<Throwable> onFailure) {
        this.onFailure = onFailure;
        this.log = log;
        this.logContext = logContext;
    }

    public LogContext.Scope scopeOf(Timeout delivery) {
        return scopeOf(delivery.timer(), delivery.claim().lease().sessionId());
    }

    public LogContext.Scope scopeOf(TimerDefinition timer, String sessionId) {
        return logContext.open(timer.name(), onOneLine(sessionId));
    }

    /** Called inside the delivery's {@linkplain #scopeOf scope}. Messages vary by session, so they make no new kind. */
    public void handlerFailed(Timeout delivery, Throwable failure) {
        onFailure.accept(failure);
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
    public void settled(Claim claim, Ending.Failed failure, Outcome outcome, boolean sentBefore) {
        TimerDefinition timer = claim.timer();
        String fate;
        String detail = "";
        if (outcome == Outcome.RETRIED) {
            long wait = failure.delay(timer.retry(), claim.failures());
            fate = "is tried again";
            detail = " The wait is " + wait / 1000 + " ms, unless the timer is stopped or paused.";
        } else if (outcome == Outcome.DEAD || outcome == Outcome.GIVEN_UP) {
            fate = outcome == Outcome.DEAD ? "becomes a dead letter" : "is given up, so that the next stage is on time";
            detail = " " + onOneLine(failure.error());
        } else if (sentBefore) {
            fate = "has an unknown outcome, as the store's answer was lost";
        } else if (outcome == Outcome.LEASE_LOST) {
            fate = "had lost its lease, and may have gone to another instance";
        } else {
            fate = "gets no retry, as its timer was stopped or restarted";
        }
        String sessionId = onOneLine(claim.lease().sessionId());
        String subject = describe(timer.name(), sessionId, claim.stage(), claim.attempt());
        logFate(timer, sessionId, outcome == Outcome.DEAD, fate, subject + "." + detail);
    }

    public void hoursFailed(Claim claim, Throwable failure) {
        onFailure.accept(failure);
        TimerDefinition timer = claim.timer();
        String sessionId = onOneLine(claim.lease().sessionId());
        String subject = describe(timer.name(), sessionId, claim.stage(), claim.attempt());
        Kind kind = new Kind(false, "Timeouts of timer '" + timer.name() + "' failed for want of their business hours");
        try (LogContext.Scope unused = logContext.open(timer.name(), sessionId)) {
            log.log(kind, sessionId, () -> "The next deadline cannot be worked out: " + subject, failure);
        }
    }

    /** For a dead letter that the store made by its own decision. */
    public void buriedByStore(TimerDefinition timer, Poll.Burial burial) {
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

    public void noticeFailed(TimerDefinition timer, String sessionId, String how, @Nullable Throwable failure) {
        String text = "A DeadLetterEvent of timer '" + timer.name() + "' " + how;
        String session = onOneLine(sessionId);
        log.log(new Kind(false, text), session, () -> text + ": session '" + session + "'.", failure);
    }

    /** Leaves out an outage, which the store itself logs once for all timers. */
    public void storeFailed(String message, Throwable failure) {
        if (!(failure instanceof TimerStoreUnavailableException)) {
            log.log(new Kind(true, message + " " + failure), null, () -> message, failure);
        }
    }

    public void pollerFailed(Throwable failure) {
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
