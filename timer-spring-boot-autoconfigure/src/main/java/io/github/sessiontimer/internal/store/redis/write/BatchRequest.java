package io.github.sessiontimer.internal.store.redis.write;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.marks.Mark;
import io.github.sessiontimer.internal.store.redis.connection.Node;
import io.github.sessiontimer.internal.store.redis.script.PackedList;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.ScriptCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Describes a batch for commands/write.lua. */
final class BatchRequest {

    private record TimerPart(int place, TimerDefinition timer, PackedList ids, PackedList steps) {}

    private final Map<String, TimerPart> timers = new LinkedHashMap<>(4);
    private final List<String> ledgers = new ArrayList<>(0);
    private final PackedList calls = new PackedList(256);
    private boolean counts;
    private boolean keepsHistory;

    private BatchRequest() {}

    static ScriptCall of(WriteBatch batch, long notAfter, String lane, String instance) {
        BatchRequest parts = new BatchRequest();
        batch.calls.forEach(parts::add);
        Map<String, Request> timers = new LinkedHashMap<>(4);
        parts.timers.forEach((name, part) -> timers.put(
                name,
                ScriptCall.describe(part.timer)
                        .put("remember", Micros.of(part.timer.remember()))
                        .flag("listsStages", part.timer.listsStages())
                        .put("ids", part.ids)
                        .put("steps", part.steps)));
        Request request = new Request()
                .put("epoch", batch.epoch)
                .put("notAfter", notAfter)
                .put("lane", lane)
                .put("calls", parts.calls)
                .flag("counts", parts.counts);
        if (parts.keepsHistory) {
            request.put("instance", instance);
        }
        return new ScriptCall(StoreScripts.WRITE, Node.Purpose.WRITES, timers, parts.ledgers, request);
    }

    private void add(Call call) {
        boolean grows = call.grows();
        counts |= grows || call.needsTicket;
        calls.add(call.fast != null);
        calls.add(grows);
        calls.add(call.decision == null && call.change.mark() == null ? false : describeMore(call));
        calls.add(call.timers.size());
        for (int i = 0; i < call.timers.size(); i++) {
            TimerDefinition timer = call.timers.get(i);
            TimerPart part = timers.computeIfAbsent(
                    timer.storedAs(),
                    name -> new TimerPart(timers.size() + 1, timer, new PackedList(512), new PackedList(2048)));
            calls.add(part.place);
            part.ids.add(call.encodedSessionId);
            part.steps.addAll(
                    call.fast == null ? FastStep.NONE : call.fast.steps().get(i));
            keepsHistory |= !timer.keepHistory().isZero();
        }
    }

    private Request describeMore(Call call) {
        Request more = new Request().flag("contends", call.contends());
        if (call.decision != null) {
            more.put("writes", call.decision.writes());
        }
        Mark mark = call.change.mark();
        return mark == null ? more : more.put("mark", describe(mark));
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
