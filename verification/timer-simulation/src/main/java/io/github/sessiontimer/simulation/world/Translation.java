package io.github.sessiontimer.simulation.world;

import static io.github.sessiontimer.simulation.check.Times.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Stopped;
import io.github.sessiontimer.internal.model.StoredStatus;
import io.github.sessiontimer.internal.model.Turns;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.simulation.check.Attempt;
import io.github.sessiontimer.simulation.check.Report;
import java.util.Optional;

/** Puts what passes between an instance and a shard into the checker's terms. */
final class Translation {

    private Translation() {}

    static Attempt.Event eventOf(Claim claim) {
        byte[] payload = claim.payload();
        return new Attempt.Event(
                claim.stage(),
                claim.countdown().occurrence,
                claim.dueAt(),
                claim.attempt(),
                claim.sequence().orElse(NONE),
                claim.group(),
                payload == null ? null : new String(payload, UTF_8));
    }

    /** Returns whether the poll's instance says that it holds nothing of this group. */
    static boolean hasTurnFor(Poll poll, String group) {
        String name = group == null ? Turns.NO_GROUP : group;
        return poll.groupRooms().of(name) > 0 && !poll.groupRooms().running().containsKey(name);
    }

    static Report reportOf(Ending ending) {
        if (ending instanceof Ending.Handled handled) {
            return Report.of(Report.Kind.HANDLED, handled.jitter());
        } else if (ending instanceof Ending.Snoozed snoozed) {
            return Report.of(Report.Kind.SNOOZED, snoozed.delay());
        } else if (ending instanceof Ending.Overdue overdue) {
            return Report.of(Report.Kind.OVERDUE, overdue.jitter());
        } else if (ending instanceof Ending.Missed) {
            return Report.of(Report.Kind.MISSED);
        } else if (ending instanceof Ending.Released released) {
            return Report.of(released.interrupted() ? Report.Kind.INTERRUPTED : Report.Kind.HANDED_BACK);
        } else if (ending instanceof Ending.Failed failed) {
            Report.Kind kind = failed.permanent() ? Report.Kind.FAILED_FOR_GOOD : Report.Kind.FAILED;
            return new Report(kind, failed.chosenDelay().orElse(NONE), failed.draw(), false);
        }
        Ending.WithoutCalendar stalled = (Ending.WithoutCalendar) ending;
        Report wanted = reportOf(stalled.wanted());
        return new Report(wanted.kind(), wanted.span(), stalled.draw(), true);
    }

    static Object resultOf(Object result) {
        if (result instanceof Stopped stopped) {
            return stopped.result();
        }
        return result instanceof Optional<?> status ? status.map(stored -> ((StoredStatus) stored).status()) : result;
    }
}
