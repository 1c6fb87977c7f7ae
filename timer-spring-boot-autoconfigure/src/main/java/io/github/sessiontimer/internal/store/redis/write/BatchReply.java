package io.github.sessiontimer.internal.store.redis.write;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.marks.MarkRefusedException;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.format.StoredEntry;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Reads what commands/write.lua answers, and runs the model for the calls that it has left to that. */
final class BatchReply {

    private static final int LENGTH_IF_DAMAGED = 4;

    /** Tickets are the shard's count of writes, and a call's place in its batch. */
    private static final int TICKETS_PER_BATCH = 1024;

    private final Reply reply;
    private final String instance;
    private final BiConsumer<TimerDefinition, Poll.Burial> burials;

    BatchReply(Reply reply, String instance, BiConsumer<TimerDefinition, Poll.Burial> burials) {
        this.reply = reply;
        this.instance = instance;
        this.burials = burials;
    }

    /** What is to become of a call. */
    sealed interface Next {

        /** It has ended, and this tells its callers. */
        record End(Runnable completion) implements Next {}

        record SendAgain() implements Next {}

        /** Redis has refused it, or one of its followers. */
        record Split() implements Next {}
    }

    Next nextOf(Call call, int place) {
        if (reply.size() == LENGTH_IF_DAMAGED) {
            boolean isAffected =
                    call.timers.stream().anyMatch(timer -> timer.storedAs().equals(reply.text(2)));
            return isAffected ? refuse(call, new SessionTimerException(reply.text(3))) : new Next.SendAgain();
        }
        Reply results = reply.list(2);
        if (!results.isList(place)) {
            return applied(call, results.bytes(place));
        }
        Reply result = results.list(place);
        return switch (result.text(0)) {
            case "READ" ->
                call.decide(read(call, place, result), instance) ? new Next.SendAgain() : applied(call, new byte[0]);
            case "FULL" -> refuse(call, new TimerStoreUnavailableException(result.text(1), false, null));
            case "DAMAGED" -> refuse(call, new SessionTimerException(result.text(1)));
            case "MARK" -> refuse(call, new MarkRefusedException(MarkRefusedException.Reason.valueOf(result.text(1))));
            default -> new Next.SendAgain();
        };
    }

    private Next applied(Call call, byte[] letters) {
        Decision decision = call.decision;
        if (decision != null) {
            return new Next.End(() -> decision.complete(burials));
        }
        FastCall fast = requireNonNull(call.fast);
        return new Next.End(() -> call.results.complete(fast.results(call.change, letters, reply.number(0))));
    }

    private static Next refuse(Call call, SessionTimerException reason) {
        return call.followers.isEmpty() ? new Next.End(() -> call.fail(reason)) : new Next.Split();
    }

    private Read read(Call call, int place, Reply result) {
        long now = reply.number(0);
        Map<String, StoredEntry> entries = new HashMap<>(4);
        for (int i = 0; i < call.timers.size(); i++) {
            entries.put(
                    call.timers.get(i).name(), StoredEntry.read(result.bytes(2 * i + 1), result.bytes(2 * i + 2), now));
        }
        return new Read(now, reply.number(1) * TICKETS_PER_BATCH + place, entries);
    }
}
