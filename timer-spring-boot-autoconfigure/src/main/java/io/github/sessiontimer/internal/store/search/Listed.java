package io.github.sessiontimer.internal.store.search;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.StageDeadlines;
import io.github.sessiontimer.internal.model.StoredStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A countdown as lists have it.
 *
 * @param time see {@link TimerSearch.Position}
 * @param tie tells apart the countdowns of one session, and orders the equal deadlines of an ordered timer. That of a
 *     dead letter is its deadline and one more byte, so a store can select by deadline without reading entries.
 * @param scheduled whether it is the one that has the entry's place in the schedule
 */
public record Listed(Countdown countdown, TimerStatus.State state, long time, long tie, boolean scheduled) {

    /** The head is the first. No tie changes when it is claimed, which a store may do without the model. */
    public static List<Listed> of(Entry entry) {
        List<Countdown> countdowns = entry.countdowns();
        int alive = countdowns.size() - entry.deadLetters.size();
        List<Listed> all = new ArrayList<>(countdowns.size());
        Map<Long, Long> diedTogether = new HashMap<>(0);
        for (int i = 0; i < countdowns.size(); i++) {
            Countdown countdown = countdowns.get(i);
            TimerStatus.State state = countdown.shownState();
            long tie = i == 0 ? 0 : alive - i;
            if (state == TimerStatus.State.DEAD) {
                long earlier = diedTogether.merge(countdown.diedAt, 1L, Long::sum) - 1;
                tie = countdown.dueAt << Byte.SIZE | (earlier & 0xFF);
            } else if (state == TimerStatus.State.PENDING && countdown.ticket != 0) {
                tie = countdown.ticket;
            }
            boolean scheduled = i == 0 && alive > 0 && Placement.of(entry) != null;
            all.add(new Listed(countdown, state, Math.min(timeOf(countdown), Placement.LATEST), tie, scheduled));
        }
        return all;
    }

    private static long timeOf(Countdown countdown) {
        return switch (countdown.shownState()) {
            case PAUSED -> Math.max(0, countdown.dueAt - countdown.pausedAt.orElseThrow());
            case RETRYING -> countdown.retryAt;
            case DEAD -> countdown.diedAt;
            default -> countdown.dueAt;
        };
    }

    /** Returns the groups in which a stop of the group finds something of this entry. */
    public static Set<String> groupsOf(Entry entry) {
        return Stream.concat(entry.countdowns().stream(), Stream.ofNullable(entry.successor))
                .map(countdown -> countdown.group)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    /** Returns the timer that runs as a stage's own list has it, or null if that does not. */
    public static @Nullable Listed byStage(Entry entry, String stage) {
        Countdown current = entry.current;
        Long deadline = current == null ? null : current.stageDeadlines.get(stage);
        if (current == null || deadline == null) {
            return null;
        }
        boolean paused = current.isPaused() && !stage.equals(StageDeadlines.UNKNOWN_STAGE);
        long time = paused ? Math.max(0, deadline - current.pausedAt.orElseThrow()) : deadline;
        TimerStatus.State state = paused ? TimerStatus.State.PAUSED : TimerStatus.State.PENDING;
        return new Listed(current, state, Math.min(time, Placement.LATEST), 0, false);
    }

    /** Returns what a list has of this entry. */
    public static Stream<Listed> in(Entry entry, TimerSearch.Selection selection, long now) {
        String stage = selection.listedStage();
        return (stage == null ? of(entry).stream() : Stream.ofNullable(byStage(entry, stage)))
                .filter(listed -> listed.isIn(selection, now));
    }

    private boolean isIn(TimerSearch.Selection selection, long now) {
        boolean byStage = selection.listedStage() != null;
        long dueAt = state == TimerStatus.State.PAUSED ? now + time : byStage ? time : countdown.dueAt;
        return state == selection.state()
                && (selection.group() == null || selection.group().equals(countdown.group))
                && (selection.stage() == null
                        || byStage
                        || countdown.stage == null
                        || countdown.stage.equals(selection.stage()))
                && dueAt < selection.dueBefore().orElse(Long.MAX_VALUE);
    }

    public TimerSearch.Position position(String sessionId) {
        return new TimerSearch.Position(time, tie, sessionId);
    }

    /** A dead letter's error has been read. */
    public TimerSearch.Found found(TimerDefinition timer, String sessionId, long now) {
        OptionalLong paused = state == TimerStatus.State.PAUSED ? countdown.pausedAt : OptionalLong.empty();
        return new TimerSearch.Found(
                position(sessionId),
                StoredStatus.of(timer, countdown, now),
                countdown.group,
                state == TimerStatus.State.DEAD ? OptionalLong.of(countdown.diedAt) : paused,
                countdown.error == null ? null : countdown.error.text());
    }
}
