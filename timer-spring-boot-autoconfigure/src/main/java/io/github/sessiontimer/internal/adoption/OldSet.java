package io.github.sessiontimer.internal.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.config.Settings.Adoption;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.store.redis.RedisAccess;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Script;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The old sorted set and its ledger, which lua/lib/ledger.lua describes. One script call is in flight at a time, and
 * the steps that arrive meanwhile are sent together in the next.
 */
final class OldSet {

    private static final String LUA = "io/github/sessiontimer/internal/adoption/lua";
    private static final Script STEPS = Script.load(LUA, "steps");
    private static final Script SCAN = Script.load(LUA, "scan");

    private static final int MAX_STEPS = 64;
    static final int PAGE_SIZE = 250;

    /**
     * How many command timeouts a start can take to reach the store: one each for the look, the import and the start
     * itself.
     */
    private static final int TIMEOUTS_OF_A_START = 3;

    /**
     * What the caller of a look is about to do in the store. Of several commands, the one that comes last here counts.
     */
    enum CallKind {
        READ,
        WRITE,
        STOP,
        START
    }

    /**
     * What a look found.
     *
     * @param version the version of the session's record in the ledger, or 0 if it has none
     * @param change the number of an old instance's start or stop that the store may not have yet, or 0
     * @param deadline the deadline of that start, or 0 for a stop
     * @param skipReason why the session's entry in the old set is not adopted, if it has such an entry
     * @param hold the id of the hold that keeps the markers in place until the caller's own start has reached the
     *     store, or 0
     */
    record Snapshot(
            long version,
            long change,
            long deadline,
            @Nullable SkipReason skipReason,
            long hold) {}

    /** A member of the old set that is not a marker, and so was written by an old instance. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Member(byte[] member, String score) {}

    /** A page of the old set's entries, and a page of the sessions whose markers may disagree with the store. */
    record Page(List<Member> entries, String cursor, List<String> toRecheck) {}

    private record Step(List<byte[]> arguments, long queuedAt, CompletableFuture<Reply> reply) {}

    private final RedisAccess redis;
    private final List<String> keys;
    private final Duration commandTimeout;
    private final Deque<Step> waiting = new ArrayDeque<>();
    private boolean busy;

    OldSet(RedisAccess redis, Adoption adoption, Duration commandTimeout) {
        String ledger = redis.keyIn(
                RedisAccess.slotOf(adoption.key()), adoption.timer().storedAs() + ":adopted:" + adoption.key());
        this.redis = redis;
        this.keys = List.of(adoption.key(), ledger);
        this.commandTimeout = commandTimeout;
    }

    /**
     * Notes what old instances have done to this session. {@code found} is a spelling that has been seen in the set, or
     * the empty string.
     */
    CompletableFuture<Snapshot> look(String sessionId, String found, CallKind kind) {
        long holdFor = Micros.of(commandTimeout.multipliedBy(TIMEOUTS_OF_A_START));
        return step("look", sessionId, found, kind.name().toLowerCase(Locale.ROOT), holdFor, "")
                .thenApply(reply -> new Snapshot(
                        reply.number(0),
                        reply.number(1),
                        reply.number(2),
                        reply.text(3).isEmpty() ? null : SkipReason.valueOf(reply.text(3)),
                        reply.number(4)));
    }

    /** Returns false if another call came in between, so that the markers may still disagree with the store. */
    CompletableFuture<Boolean> updateMarkers(String sessionId, Snapshot seen, long deadline) {
        return step("updateMarkers", sessionId, "", seen.version(), deadline, seen.hold())
                .thenApply(reply -> reply.number(0) == 0);
    }

    /** Runs the script without any step, to find out whether Redis would refuse it. */
    CompletableFuture<?> touch() {
        return redis.write(STEPS, keys, List.of());
    }

    /** Reads the old set after its first {@code offset} entries, and the ledger from the cursor. */
    CompletableFuture<Page> scan(long offset, String cursor) {
        return redis.run(SCAN, keys, encode(offset, cursor, PAGE_SIZE)).thenApply(reply -> {
            Reply entries = reply.list(0);
            Reply toRecheck = reply.list(2);
            return new Page(
                    IntStream.range(0, entries.size() / 2)
                            .mapToObj(i -> new Member(entries.bytes(2 * i), entries.text(2 * i + 1)))
                            .toList(),
                    reply.text(1),
                    IntStream.range(0, toRecheck.size())
                            .mapToObj(toRecheck::text)
                            .toList());
        });
    }

    private CompletableFuture<Reply> step(
            String name, String id, String found, Object first, Object second, Object third) {
        Step step = new Step(
                encode(name, id, MemberSpellings.plain(id), MemberSpellings.quoted(id), found, first, second, third),
                System.nanoTime(),
                new CompletableFuture<>());
        boolean wasIdle;
        synchronized (this) {
            waiting.add(step);
            wasIdle = !busy;
            busy = true;
        }
        if (wasIdle) {
            send(take(MAX_STEPS));
        }
        return step.reply();
    }

    private void send(List<Step> batch) {
        if (batch.isEmpty()) {
            return;
        }
        List<byte[]> arguments =
                batch.stream().flatMap(step -> step.arguments().stream()).toList();
        var unused = redis.write(STEPS, keys, arguments).whenComplete((reply, failure) -> {
            if (failure == null) {
                List<Step> expired = takeExpired();
                send(take(MAX_STEPS));
                expired.forEach(step -> step.reply().completeExceptionally(tooLate()));
                for (int i = 0; i < batch.size(); i++) {
                    batch.get(i).reply().complete(reply.list(i));
                }
            } else {
                // The waiting steps fail too. Otherwise each batch would meet the same failure, one command timeout
                // after the batch before it.
                Stream.concat(batch.stream(), giveUp().stream())
                        .forEach(step -> step.reply().completeExceptionally(failure));
            }
        });
    }

    private synchronized List<Step> take(int most) {
        List<Step> batch = new ArrayList<>();
        while (batch.size() < most && !waiting.isEmpty()) {
            batch.add(waiting.removeFirst());
        }
        busy = !batch.isEmpty();
        return batch;
    }

    private synchronized List<Step> takeExpired() {
        List<Step> expired = new ArrayList<>();
        long now = System.nanoTime();
        while (!waiting.isEmpty() && now - waiting.getFirst().queuedAt() >= commandTimeout.toNanos()) {
            expired.add(waiting.removeFirst());
        }
        return expired;
    }

    private static TimerStoreUnavailableException tooLate() {
        return new TimerStoreUnavailableException(
                "The calls ahead of it took longer than session-timer.command-timeout.", false, null);
    }

    private synchronized List<Step> giveUp() {
        List<Step> all = take(Integer.MAX_VALUE);
        busy = false;
        return all;
    }

    private static List<byte[]> encode(Object... arguments) {
        return Stream.of(arguments)
                .map(argument -> argument.toString().getBytes(UTF_8))
                .toList();
    }
}
