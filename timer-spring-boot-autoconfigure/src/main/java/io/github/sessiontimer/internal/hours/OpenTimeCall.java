package io.github.sessiontimer.internal.hours;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.DeadlineForecast;
import io.github.sessiontimer.internal.store.OpenTimeAnswers;
import io.github.sessiontimer.internal.store.OpenTimeNeededException;
import io.github.sessiontimer.internal.store.RowCopy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One call that the store may send back with questions, and what has been worked out for it so far. It resolves each
 * calendar once, which may block. One thread uses it at a time.
 */
public final class OpenTimeCall {

    private final List<? extends Command<?>> commands;
    private final Map<String, BusinessHours> resolved = new HashMap<>(2);
    private final List<Command<?>> prepared = new ArrayList<>();
    /** Whether the caller has put its own {@link Command.AsOf} first, and so expects a result for it. */
    private final boolean cameWithAsOf;

    private @Nullable OpenTimeAnswers answers;

    public OpenTimeCall(List<? extends Command<?>> commands) {
        this.commands = commands;
        this.answers = commands.get(0) instanceof Command.AsOf asOf ? asOf.answers() : null;
        this.cameWithAsOf = answers != null;
    }

    /** Resolves the calendars that the commands name, and gives each start a forecast of its deadline. */
    public void prepare(Function<String, BusinessHours> calendars, long roughlyNow) {
        long from = answers == null ? roughlyNow : answers.asOf();
        for (Command<?> command : commands.subList(cameWithAsOf ? 1 : 0, commands.size())) {
            String hours = command.hours();
            BusinessHours calendar = hours == null ? null : resolved.computeIfAbsent(hours, calendars);
            prepared.add(
                    calendar != null && command instanceof Command.Start start && !start.absolute()
                            ? start.withForecast(DeadlineForecast.of(calendar, from, start.time()))
                            : command);
        }
    }

    public void answer(OpenTimeNeededException needed, Function<String, BusinessHours> calendars) {
        OpenTimeAnswers known = answers == null ? OpenTimeAnswers.none(needed.now()) : answers;
        answers = known.and(needed.questions(), hours -> resolved.computeIfAbsent(hours, calendars));
    }

    public List<Command<?>> commandsToSend() {
        if (answers == null) {
            return prepared;
        }
        List<Command<?>> all = new ArrayList<>(prepared);
        RowCopy row = commands.get(0) instanceof Command.AsOf asOf ? asOf.row() : null;
        all.add(0, new Command.AsOf(commands.get(0).timer(), answers, row));
        return all;
    }

    /** Returns the results of the caller's own commands. */
    public List<Object> ownResults(List<Object> results) {
        return results.subList(results.size() - commands.size(), results.size());
    }
}
