package io.github.sessiontimer.internal.store.redis.write;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.marks.Mark;
import io.github.sessiontimer.internal.store.redis.connection.Node;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.ScriptCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Describes a batch for commands/write.lua. */
final class BatchRequest {

    private record TimerPart(int place, TimerDefinition timer, List<byte[]> ids) {}

    private final Map<String, TimerPart> timers = new LinkedHashMap<>(4);
    private final List<String> ledgers = new ArrayList<>(0);
    private boolean counts;
    private boolean keepsHistory;

    private BatchRequest() {}

    static ScriptCall of(WriteBatch batch, long notAfter, String lane, String instance) {
        BatchRequest parts = new BatchRequest();
        List<Request> calls = new ArrayList<>(batch.calls.size());
        batch.calls.forEach(call -> calls.add(parts.describe(call)));
        Map<String, Request> timers = new LinkedHashMap<>(4);
        parts.timers.forEach((name, part) -> timers.put(
                name,
                ScriptCall.describe(part.timer)
                        .put("remember", Micros.of(part.timer.remember()))
                        .put("ids", part.ids)));
        Request request = new Request()
                .put("epoch", batch.epoch)
                .put("notAfter", notAfter)
                .put("lane", lane)
                .put("calls", calls)
                .flag("counts", parts.counts);
        if (parts.keepsHistory) {
            request.put("instance", instance);
        }
        return new ScriptCall(StoreScripts.WRITE, Node.Purpose.WRITES, timers, parts.ledgers, request);
    }

    private Request describe(Call call) {
        List<Integer> timerPlaces = new ArrayList<>(call.timers.size());
        List<Integer> sessionPlaces = new ArrayList<>(call.timers.size());
        for (TimerDefinition timer : call.timers) {
            TimerPart part = timers.computeIfAbsent(
                    timer.name(), name -> new TimerPart(timers.size() + 1, timer, new ArrayList<>()));
            part.ids.add(call.encodedSessionId);
            timerPlaces.add(part.place);
            sessionPlaces.add(part.ids.size());
            keepsHistory |= !timer.keepHistory().isZero();
        }
        boolean grows = call.grows();
        counts |= grows || call.needsTicket();
        Request description = new Request()
                .put("id", call.encodedSessionId)
                .put("timers", timerPlaces)
                .put("places", sessionPlaces)
                .flag("grows", grows)
                .flag("contends", call.contends());
        if (call.decision != null) {
            description.put("writes", call.decision.writes());
        } else if (call.fast != null) {
            call.fast.describe(description);
        }
        Mark mark = call.change.mark();
        return mark == null ? description : description.put("mark", describe(mark));
    }

    private Request describe(Mark mark) {
        if (!ledgers.contains(mark.ledger())) {
            ledgers.add(mark.ledger());
        }
        Request description = new Request()
                .put("ledger", ledgers.indexOf(mark.ledger()) + 1)
                .put("name", mark.name())
                .put("position", mark.position())
                .put("after", mark.after())
                .put("keptFor", Micros.of(Mark.REMEMBERED));
        mark.keptUntil().ifPresent(time -> description.put("keptUntil", time));
        Mark.Validity validity = mark.validity();
        if (validity != null) {
            description.put("notBefore", validity.notBefore()).put("notAfter", validity.notAfter());
            validity.generation().ifPresent(id -> description.put("generation", Long.toString(id)));
        }
        return description;
    }
}
