package io.github.sessiontimer.simulation.world;

import static io.github.sessiontimer.simulation.check.Times.MILLI;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.StoreClock;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.loss.Losses;
import io.github.sessiontimer.internal.store.marks.Marks;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.HintListener;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import io.github.sessiontimer.simulation.check.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** One instance's view of the shards. It stands where the store on Redis does. */
final class SimulatedStore implements TimerStore {

    private static final long RELEASE_PAUSE = 200 * MILLI;

    private final World world;
    private final Instance instance;
    private final Connection connection;

    /** For each shard and timer, the earliest deadline that the instance has been told of. Only an earlier one is a hint. */
    private final List<Map<String, long[]>> toldOf = new ArrayList<>();

    /** By their tokens, the claims of the polls that may still fail. */
    private final Map<String, List<Claim>> unanswered = new HashMap<>();

    private final ShardView view;
    private HintListener listener;

    /** What the code that is running means by its changes. */
    Call call;

    SimulatedStore(World world, Instance instance, Connection connection) {
        this.world = world;
        this.instance = instance;
        this.connection = connection;
        this.view = new ShardView(world, this);
        world.shards.forEach(shard -> toldOf.add(new HashMap<>()));
    }

    @Override
    public int shards() {
        return world.shards.size();
    }

    @Override
    public int shardOf(String sessionId) {
        return world.shardOf(sessionId).index;
    }

    @Override
    public CompletableFuture<List<Object>> apply(Change change) {
        Call meant = change.mark() != null
                ? null
                : Objects.requireNonNull(call, "A change is sent that the application has not asked for.");
        SimulatedShard shard = world.shardOf(change.sessionId());
        Change fixed = withCalendarsAsTheyAre(change);
        CompletableFuture<List<Object>> reply = new CompletableFuture<>();
        var unused = send(
                        shard.index,
                        () -> meant == null ? shard.applyRow(fixed, instance) : shard.apply(fixed, meant, instance))
                .whenComplete((results, failure) -> {
                    if (failure == null) {
                        reply.complete(results);
                    } else {
                        // The service may now send the change again, with a calendar.
                        instance.meaning(meant, () -> reply.completeExceptionally(failure));
                    }
                });
        return reply;
    }

    /** A shard that takes the change again must not see a later edit. */
    private static Change withCalendarsAsTheyAre(Change change) {
        if (change.caller().equals(Caller.PLAIN)) {
            return change;
        }
        Map<String, BusinessHours> known = new HashMap<>(4);
        Almanac.NAMES.forEach(
                name -> known.put(name, change.caller().calendars().apply(name)));
        return change.by(change.caller().knowing(known::get));
    }

    @Override
    public CompletableFuture<Poll.Reply> poll(Poll poll) {
        return send(poll.shard(), () -> {
                    Poll.Reply reply = world.shards.get(poll.shard()).poll(poll, instance);
                    if (!reply.claims().isEmpty()) {
                        unanswered.put(poll.token(), reply.claims());
                    }
                    // With the outbox, the engine gets only the replies to provisional polls.
                    if (poll.provisional() || !world.setup.hasOutbox()) {
                        told(poll.shard(), poll.timer().storedAs())[0] =
                                reply.nextIn() == Poll.NEVER ? Poll.NEVER : reply.now() + reply.nextIn();
                    }
                    return completedFuture(reply);
                })
                .thenApply(reply -> {
                    if (!poll.provisional() && poll.room() > 0) {
                        unanswered.remove(poll.token());
                    }
                    return reply;
                });
    }

    @Override
    public void releaseStranded(Poll failed, Duration age) {
        List<Claim> stranded = unanswered.remove(failed.token());
        if (stranded != null) {
            release(
                    failed.onlySettling(
                            stranded.stream().map(Settlement::release).toList(), 0),
                    world.now() + Micros.of(failed.lease()));
        }
    }

    private void release(Poll releases, long giveUpAt) {
        SimulatedShard shard = world.shards.get(releases.shard());
        var unused = send(shard.index, () -> completedFuture(shard.poll(releases, instance)))
                .exceptionally(failure -> {
                    if (world.now() < giveUpAt) {
                        instance.jvm.after(RELEASE_PAUSE, () -> release(releases, giveUpAt));
                    }
                    return null;
                });
    }

    @Override
    public CompletableFuture<Set<LeaseId>> renew(
            TimerDefinition timer, int shard, List<LeaseId> leases, Duration extension, Lease.Renewal renewal) {
        List<LeaseId> copy = List.copyOf(leases);
        Supplier<CompletableFuture<Set<LeaseId>>> request = () -> send(
                shard, () -> completedFuture(world.shards.get(shard).renew(timer, copy, extension, renewal, instance)));
        // A suspect's worker waits for this answer.
        return renewal == Lease.Renewal.BEGIN ? connection.waitingFor(request) : request.get();
    }

    @Override
    public CompletableFuture<Void> suspend(TimerDefinition timer, int shard, boolean suspended) {
        return send(shard, () -> world.shards.get(shard).suspend(timer, suspended));
    }

    @Override
    public CompletableFuture<Set<String>> suspendGroup(
            String group, int shard, boolean suspended, List<TimerDefinition> timers) {
        return send(shard, () -> world.shards.get(shard).suspendGroup(group, suspended, timers));
    }

    @Override
    public CompletableFuture<Set<String>> suspendedGroups(int shard) {
        return read(shard, store -> store.suspendedGroups(0));
    }

    @Override
    public CompletableFuture<List<Long>> lookAhead(int shard, List<WatchedTimer> timers) {
        return read(shard, store -> store.lookAhead(0, timers));
    }

    @Override
    public CompletableFuture<Map<String, TimerCounts>> counts(int shard, List<TimerDefinition> timers) {
        return read(shard, store -> store.counts(0, timers));
    }

    @Override
    public CompletableFuture<TimerCounts> counts(TimerDefinition timer, int shard) {
        return read(shard, store -> store.counts(timer, 0));
    }

    @Override
    public Set<String> undeclaredTimers(int shard) {
        return Set.of();
    }

    @Override
    public CompletableFuture<Set<String>> readUndeclaredTimers(int shard) {
        return read(shard, store -> store.readUndeclaredTimers(0));
    }

    @Override
    public TimerSearch search() {
        return new SimulatedSearch(this);
    }

    /** With the outbox, each reply also tells the shard's generation. */
    <T> CompletableFuture<T> send(int shard, Supplier<CompletableFuture<T>> onShard) {
        if (!world.setup.hasOutbox()) {
            return connection.send(shard, onShard);
        }
        record Stamped<R>(CompletableFuture<R> answer, ShardData.Version version) {}
        return connection
                .send(
                        shard,
                        () -> completedFuture(new Stamped<>(
                                onShard.get(), world.shards.get(shard).data.version())))
                .thenCompose(stamped -> {
                    view.saw(shard, stamped.version);
                    return stamped.answer;
                });
    }

    <T> CompletableFuture<T> read(int shard, Function<MemoryTimerStore, CompletableFuture<T>> query) {
        return send(shard, () -> query.apply(world.shards.get(shard).store()));
    }

    @Override
    public void listen(HintListener newListener) {
        listener = newListener;
    }

    void hint(String timer, SimulatedShard shard, long dueIn) {
        long[] told = told(shard.index, timer);
        if (listener != null && shard.now() + dueIn < told[0]) {
            told[0] = shard.now() + dueIn;
            connection.push(shard.index, () -> listener.dueIn(timer, shard.index, dueIn));
        }
    }

    private long[] told(int shard, String timer) {
        return toldOf.get(shard).computeIfAbsent(timer, first -> new long[] {Poll.NEVER});
    }

    void forgetHints(int shard) {
        toldOf.get(shard).clear();
    }

    void reconnect(int shard) {
        forgetHints(shard);
        if (listener != null) {
            connection.push(shard, listener::missedHints);
        }
    }

    @Override
    public CompletableFuture<Void> refundRate(TimerDefinition timer, int shard, long claims) {
        return send(shard, () -> world.shards.get(shard).refundRate(timer, claims));
    }

    @Override
    public Marks marks() {
        return view;
    }

    @Override
    public Losses losses() {
        return view;
    }

    @Override
    public StoreClock clock() {
        return view;
    }

    @Override
    public void close() {}
}
