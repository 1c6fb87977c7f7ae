package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.model.CalendarNeededException;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.marks.Mark;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Commands for one session's timers, which a store applies in order, all or none.
 *
 * @param mark lets it be applied only once
 * @param evenIfFull whether a store that is full takes it too, as its timer runs already and only changes its place
 * @param sentBack what an earlier try has ended with. It may spare the store a read.
 */
public record Change(
        String sessionId,
        List<? extends Command<?>> commands,
        Caller caller,
        @Nullable Mark mark,
        boolean evenIfFull,
        @Nullable CalendarNeededException sentBack) {

    /** Call it on the thread that wants the change, which may be that of the session's handler. */
    public static Change of(String sessionId, List<? extends Command<?>> commands) {
        String token = HandlerThread.tokenFor(sessionId);
        Caller caller =
                token == null ? Caller.PLAIN : new Caller(Caller.PLAIN.calendars(), OptionalLong.empty(), token);
        return new Change(sessionId, commands, caller, null, false, null);
    }

    public Change with(List<? extends Command<?>> others) {
        return new Change(sessionId, others, caller, mark, evenIfFull, null);
    }

    public Change by(Caller other) {
        return new Change(sessionId, commands, other, mark, evenIfFull, null);
    }

    public Change marked(Mark newMark) {
        return new Change(sessionId, commands, caller, newMark, evenIfFull, null);
    }

    public Change takenEvenIfFull() {
        return new Change(sessionId, commands, caller, mark, true, null);
    }

    /** Returns the change to send again, now that the calendar which it needed has been looked up. */
    public Change answering(CalendarNeededException needed, BusinessHours calendar) {
        return new Change(sessionId, commands, caller.knowing(needed.hours(), calendar), mark, evenIfFull, needed);
    }

    /** Returns whether a store that is full refuses it. */
    public boolean grows() {
        for (Command<?> command : commands) {
            if (command.grows()) {
                return !evenIfFull;
            }
        }
        return false;
    }
}
