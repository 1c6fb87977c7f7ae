package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerSearch.GroupMembers;
import io.github.sessiontimer.internal.store.TimerSearch.Selection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Changes many timers, in rounds: it finds a few sessions, and sends each an ordinary command. So a bulk action is
 * fenced, replicated and recorded like any other call. Each command checks its timer again, which may have changed since
 * it was found.
 */
record BulkActions(StoreCalls calls) {

    /** Half of what one claim may take, so that no script of a round holds Redis for longer. */
    private static final int ROUND = 50;

    /** Always reads the group from its beginning, since a timer that changes its state also changes its place. */
    long stopGroup(TimerDefinition timer, String group) {
        Command<Boolean> stop = new Command.StopInGroup(timer, group);
        long stopped = 0;
        for (int shard = 0; shard < calls.store().shards(); shard++) {
            GroupMembers members;
            do {
                members = calls.await(timer, calls.store().search().members(timer, shard, group, ROUND));
                stopped += applyToEach(members.sessionIds(), stop);
            } while (!members.complete());
        }
        return stopped;
    }

    /** Applies the command to the dead letters that exist now and died by then. One that dies again lies after these. */
    long applyToDeadLetters(Command<Boolean> command, Instant diedBy) {
        Selection dead = new Selection(command.timer(), TimerStatus.State.DEAD, null, OptionalLong.empty());
        List<ShardWalk> walks = ShardWalk.onEveryShard(calls, dead, null, ROUND);
        long changed = 0;
        for (ShardWalk walk : walks) {
            long last = diedBy.isBefore(Micros.toInstant(walk.beganAt())) ? Micros.of(diedBy) : walk.beganAt();
            List<String> round;
            do {
                round = new ArrayList<>();
                while (round.size() < ROUND
                        && walk.hasNext()
                        && walk.nextPosition().time() <= last) {
                    round.add(walk.next().sessionId());
                }
                changed += applyToEach(round, command);
            } while (round.size() == ROUND);
        }
        return changed;
    }

    /** Returns how many the command changed. It waits for all even if one fails, so that none takes effect later. */
    private long applyToEach(List<String> sessionIds, Command<Boolean> command) {
        List<CompletableFuture<Boolean>> results = sessionIds.stream()
                .map(sessionId -> calls.store().apply(sessionId, command))
                .toList();
        calls.await(command.timer(), CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)));
        return results.stream().filter(CompletableFuture::join).count();
    }
}
