package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.search.TimerSearch.GroupMembers;
import io.github.sessiontimer.internal.store.search.TimerSearch.Selection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes many timers, in rounds: it finds a few sessions, and sends each an ordinary command. So a bulk action is
 * fenced, replicated and recorded like any other call. Each command checks its timer again, which may have changed since
 * it was found.
 */
record BulkActions(StoreCalls calls) {

    /** Half of what one claim may take, so that no script of a round holds Redis for longer. */
    private static final int ROUND = 50;

    /**
     * Reads the group from its beginning each time, since a timer that changes its state also changes its place. It
     * passes only over what a stop leaves there, such as a handler's own delivery.
     */
    long stopGroup(TimerDefinition timer, String group) {
        Command<Boolean> stop = new Command.StopInGroup(timer, group);
        long stopped = 0;
        for (int shard = 0; shard < calls.store().shards(); shard++) {
            GroupMembers members;
            List<String> previous = List.of();
            int skip = 0;
            do {
                members = calls.await(timer, calls.store().search().members(timer, shard, group, skip, ROUND));
                long found = applyToEach(members.sessionIds(), stop)
                        .filter(Boolean::booleanValue)
                        .count();
                skip += found == 0 && members.sessionIds().equals(previous) ? ROUND : 0;
                previous = members.sessionIds();
                stopped += found;
            } while (!members.complete());
        }
        return stopped;
    }

    /** Applies a command to the dead letters that exist now and died by then. One that dies again lies after these. */
    long applyToDeadLetters(
            TimerDefinition timer, @Nullable String group, Instant diedBy, LongFunction<Command<Integer>> commandUpTo) {
        Selection dead = new Selection(timer, TimerStatus.State.DEAD, group, OptionalLong.empty());
        long changed = 0;
        for (ShardWalk walk : ShardWalk.onEveryShard(calls, dead, null, ROUND)) {
            long last = diedBy.isBefore(Micros.toInstant(walk.beganAt())) ? Micros.of(diedBy) : walk.beganAt();
            List<String> round;
            do {
                round = new ArrayList<>();
                while (round.size() < ROUND
                        && walk.hasNext()
                        && walk.nextPosition().time() <= last) {
                    round.add(walk.next().sessionId());
                }
                changed += applyToEach(round, commandUpTo.apply(last))
                        .mapToLong(Integer::longValue)
                        .sum();
            } while (round.size() == ROUND);
        }
        return changed;
    }

    /** It waits for all even if one fails, so that none takes effect later. */
    private <R> Stream<R> applyToEach(List<String> sessionIds, Command<R> command) {
        List<CompletableFuture<R>> results = sessionIds.stream()
                .distinct()
                .map(sessionId -> calls.store().apply(sessionId, command))
                .toList();
        calls.await(command.timer(), CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)));
        return results.stream().map(CompletableFuture::join);
    }
}
