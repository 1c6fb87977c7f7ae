package io.github.sessiontimer.internal.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.config.Settings.Adoption;
import io.github.sessiontimer.internal.store.Micros;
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

/** The old sorted set and its ledger, which ledger.lua describes. Steps that arrive together leave in one script call. */
final class OldSet {

    private static final Script STEPS = new Script(OldSet.class, "ledger", "steps");
    private static final Script SURVEY = new Script(OldSet.class, "ledger", "survey");

    private static final int MAX_STEPS = 64;
    static final int PAGE = 250;

    /** The look's answer, the import and the start itself may each take a command timeout. */
    private static final int TIMEOUTS_OF_A_START = 3;

    /** What the caller of a look is about to do in the store, from the least to the most that it asks of the set. */
    enum Intent {
        READ,
        WRITE,
        STOP,
        START
    }

    /**
     * What a look found.
     *
     * @param version 0 if the ledger has no entry
     * @param change the position of a start or stop by the old side that the store may not have yet, or 0
     * @param deadline that start's, or 0 for a stop
     * @param hold what keeps the markers in place until the caller's own start has reached the store, or 0
     */
    record Snapshot(
            long version,
            long change,
            long deadline,
            @Nullable Flaw flaw,
            long hold) {}

    /** A member of the old set that is no marker. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Entry(byte[] member, String score) {}

    /** One page of the old set's entries, and one of the sessions whose markers may disagree with the store. */
    record Survey(List<Entry> entries, String cursor, List<String> doubtful) {}

    private record Step(List<byte[]> arguments, long queuedAt, CompletableFuture<Reply> reply) {}

    private final RedisAccess redis;
    private final List<String> keys;
    private final Duration commandTimeout;
    private final Deque<Step> waiting = new ArrayDeque<>();
    private boolean busy;

    OldSet(RedisAccess redis, Adoption adoption, Duration commandTimeout) {
        String ledger =
                redis.keyIn(RedisAccess.slotOf(adoption.key()), adoption.timer().name() + ":adopted:" + adoption.key());
        this.redis = redis;
        this.keys = List.of(adoption.key(), ledger);
        this.commandTimeout = commandTimeout;
    }

    /** {@code found} is a spelling that has been seen in the set, or the empty string. */
    CompletableFuture<Snapshot> look(String sessionId, String found, Intent intent) {
        long holdFor = Micros.of(commandTimeout.multipliedBy(TIMEOUTS_OF_A_START));
        return step("look", sessionId, found, intent.name().toLowerCase(Locale.ROOT), holdFor, "")
                .thenApply(reply -> new Snapshot(
                        reply.number(0),
                        reply.number(1),
                        reply.number(2),
                        reply.text(3).isEmpty() ? null : Flaw.valueOf(reply.text(3)),
                        reply.number(4)));
    }

    /** Returns false if another call came in between, so that the markers may still disagree with the store. */
    CompletableFuture<Boolean> settle(String sessionId, Snapshot seen, long deadline) {
        return step("settle", sessionId, "", seen.version(), deadline, seen.hold())
                .thenApply(reply -> reply.number(0) == 0);
    }

    /** Takes no step, and so only finds out whether Redis would refuse one. */
    CompletableFuture<?> touch() {
        return redis.write(STEPS, keys, List.of());
    }

    /** Passes over {@code offset} entries, and reads the ledger from the cursor. */
    CompletableFuture<Survey> survey(long offset, String cursor) {
        return redis.run(SURVEY, keys, encode(offset, cursor, PAGE)).thenApply(reply -> {
            Reply entries = reply.list(0);
            Reply doubtful = reply.list(2);
            return new Survey(
                    IntStream.range(0, entries.size() / 2)
                            .mapToObj(i -> new Entry(entries.bytes(2 * i), entries.text(2 * i + 1)))
                            .toList(),
                    reply.text(1),
                    IntStream.range(0, doubtful.size()).mapToObj(doubtful::text).toList());
        });
    }

    private CompletableFuture<Reply> step(
            String name, String id, String found, Object first, Object second, Object third) {
        Step step = new Step(
                encode(name, id, Members.plain(id), Members.quoted(id), found, first, second, third),
                System.nanoTime(),
                new CompletableFuture<>());
        boolean drive;
        synchronized (this) {
            waiting.add(step);
            drive = !busy;
            busy = true;
        }
        if (drive) {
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
                // Those that wait would meet the same failure, each batch a command timeout later than the last.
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
