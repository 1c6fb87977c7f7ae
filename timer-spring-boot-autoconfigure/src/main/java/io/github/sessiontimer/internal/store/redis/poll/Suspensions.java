package io.github.sessiontimer.internal.store.redis.poll;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.script.Script;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.ScriptCall;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Suspends and resumes the claims of timers and groups on one shard. */
public record Suspensions(Shard shard, Duration callTimeout) {

    public CompletableFuture<Void> ofTimer(TimerDefinition timer, boolean suspended) {
        return change(StoreScripts.SUSPEND, List.of(timer), new Request().flag("suspended", suspended))
                .thenAccept(reply -> {});
    }

    /** Returns the groups that are suspended afterwards. */
    public CompletableFuture<Set<String>> ofGroup(String group, boolean suspended, List<TimerDefinition> timers) {
        Request request = new Request()
                .put("group", group)
                .flag("suspended", suspended)
                .put("maxSuspended", TimerStore.MAX_SUSPENDED_GROUPS);
        int page = suspended ? 0 : Math.min(timers.size(), Shard.MAX_TIMERS);
        return change(StoreScripts.SUSPEND_GROUP, timers.subList(0, page), request)
                .thenCompose(reply -> suspended || page == timers.size()
                        ? CompletableFuture.completedFuture(groupsIn(reply))
                        : ofGroup(group, false, timers.subList(page, timers.size())));
    }

    public CompletableFuture<Set<String>> groups() {
        return shard.check(ScriptCall.check(StoreScripts.SUSPEND_GROUP, List.of(), new Request()))
                .thenApply(Suspensions::groupsIn);
    }

    private static Set<String> groupsIn(Reply reply) {
        return Set.copyOf(reply.list(1).texts());
    }

    /** A call that may still be on its way never ends, until its caller's time is up and Redis would refuse it. */
    private CompletableFuture<Reply> change(Script script, List<TimerDefinition> timers, Request request) {
        long givesUpAt = System.nanoTime() + callTimeout.toNanos();
        return shard.runPrepared(
                        () -> ScriptCall.check(
                                script,
                                timers,
                                new Request().putAll(request).put("notAfter", shard.redisTimeBy(givesUpAt))),
                        false)
                .exceptionallyCompose(failure -> Failures.mayHaveHappened(failure)
                        ? new CompletableFuture<>()
                        : CompletableFuture.failedFuture(failure));
    }
}
