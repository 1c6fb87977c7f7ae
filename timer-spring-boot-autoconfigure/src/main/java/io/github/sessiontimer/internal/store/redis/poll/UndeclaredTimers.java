package io.github.sessiontimer.internal.store.redis.poll;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.poll.GroupRooms;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.ScriptCall;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Looks after one shard's timers that the application has declared, but not in this instance. It learns of new ones,
 * sweeps them, as nobody else may be left to, and retires those that are empty. It never claims.
 */
public final class UndeclaredTimers {

    private static final long TEND_EVERY = TimeUnit.SECONDS.toNanos(5);

    private final Shard shard;
    private final Function<Poll, CompletableFuture<Poll.Reply>> polls;
    private final int index;
    private final AtomicLong tendedAt = new AtomicLong(System.nanoTime());

    public UndeclaredTimers(Shard shard, int index, Function<Poll, CompletableFuture<Poll.Reply>> polls) {
        this.shard = shard;
        this.index = index;
        this.polls = polls;
    }

    /** Returns their stored names as Redis has them now. */
    public CompletableFuture<Set<String>> read() {
        return retire(List.of()).thenApply(done -> shard.declarations().all());
    }

    /** Does its work in the background, if that is due. Whatever fails is done the next time. */
    public void tendSoon() {
        long last = tendedAt.get();
        long now = System.nanoTime();
        if (now - last >= TEND_EVERY && tendedAt.compareAndSet(last, now)) {
            List<TimerDefinition> timers = shard.declarations().all().stream()
                    .limit(Shard.MAX_TIMERS)
                    .map(name -> shard.settings().timers().get(0).undeclared(name, name))
                    .toList();
            var unused = CompletableFuture.allOf(
                            timers.stream().map(this::sweep).toArray(CompletableFuture<?>[]::new))
                    .handle((swept, failure) -> timers)
                    .thenCompose(this::retire);
        }
    }

    private CompletableFuture<?> sweep(TimerDefinition timer) {
        Poll poll = new Poll(
                timer, index, Set.of(), List.of(), 0, 0, GroupRooms.UNLIMITED, "sweep", Duration.ZERO, 0, false, false);
        long until = System.nanoTime() + TEND_EVERY / 2;
        return sweepOn(poll, until);
    }

    private CompletableFuture<Poll.Reply> sweepOn(Poll poll, long until) {
        return polls.apply(poll)
                .thenCompose(reply -> reply.nextIn() == 0 && until - System.nanoTime() > 0
                        ? sweepOn(poll, until)
                        : completedFuture(reply));
    }

    private CompletableFuture<?> retire(List<TimerDefinition> timers) {
        return shard.epoch().thenCompose(prepared -> {
            Request request = new Request()
                    .put("application", shard.settings().application().id())
                    .put("epoch", Shard.newEpoch());
            Consumer<Reply> taker = shard.declarations().expectList();
            return shard.check(ScriptCall.check(StoreScripts.RETIRE, timers, request))
                    .thenAccept(reply -> taker.accept(reply.list(1)));
        });
    }
}
