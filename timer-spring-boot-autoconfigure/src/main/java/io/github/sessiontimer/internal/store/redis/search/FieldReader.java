package io.github.sessiontimer.internal.store.redis.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Blob;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.format.Attachments;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.ScriptCall;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reads single fields of timers' hashes with commands/fetch.lua, in as many scripts as their sizes call for. */
record FieldReader(Shard shard) {

    /** {@code kind} is the name that lib/shards.lua has for the key. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Field(TimerDefinition timer, String kind, byte[] name) {}

    /** No bytes stand for a field that is absent. */
    record Values(long now, List<byte[]> values) {}

    CompletableFuture<Values> read(List<Field> fields) {
        return readOn(fields, new ArrayList<>());
    }

    private CompletableFuture<Values> readOn(List<Field> fields, List<byte[]> values) {
        List<Field> page = fields.subList(values.size(), Math.min(fields.size(), values.size() + Shard.MAX_TIMERS));
        List<TimerDefinition> timers =
                page.stream().map(Field::timer).distinct().toList();
        List<List<Object>> described = page.stream()
                .map(field -> List.<Object>of(timers.indexOf(field.timer()) + 1, field.kind(), field.name()))
                .toList();
        Request request = new Request().put("fields", described).put("maxBytes", Poll.MAX_BYTES);
        return shard.check(ScriptCall.check(StoreScripts.FETCH, timers, request))
                .thenCompose(reply -> {
                    Reply read = reply.list(1);
                    IntStream.range(0, read.size()).forEach(i -> values.add(read.bytes(i)));
                    return values.size() == fields.size()
                            ? completedFuture(new Values(reply.number(0), values))
                            : readOn(fields, values);
                });
    }

    /** A dead letter, whose error and payload may still have to be read. */
    record Letter(String sessionId, Countdown countdown) {}

    /** Puts into the dead letters those of their errors, and payloads if wanted, that are attachments. */
    CompletableFuture<?> load(TimerDefinition timer, List<Letter> letters, boolean payloads) {
        List<Field> fields = new ArrayList<>();
        List<Consumer<byte[]>> setters = new ArrayList<>();
        for (Letter letter : letters) {
            Countdown countdown = letter.countdown();
            byte[] sessionId = letter.sessionId().getBytes(UTF_8);
            if (countdown.error != null && countdown.error.storedAs() != null) {
                fields.add(new Field(timer, "attachments", Attachments.field(sessionId, countdown.error.storedAs())));
                setters.add(bytes -> countdown.error = Blob.of(bytes));
            }
            if (payloads && countdown.payload != null && countdown.payload.storedAs() != null) {
                fields.add(new Field(timer, "attachments", Attachments.field(sessionId, countdown.payload.storedAs())));
                setters.add(bytes -> countdown.payload = bytes.length == 0 ? null : Blob.of(bytes));
            }
        }
        return fields.isEmpty()
                ? completedFuture(fields)
                : read(fields)
                        .thenAccept(read -> IntStream.range(0, fields.size())
                                .forEach(
                                        i -> setters.get(i).accept(read.values().get(i))));
    }
}
