package io.github.sessiontimer.internal.store.redis.write;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.OpenTimeNeededException;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.RowCopy;
import io.github.sessiontimer.internal.store.SkippedRowException;
import io.github.sessiontimer.internal.store.StagePlan;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;
import io.github.sessiontimer.internal.store.redis.outbox.RedisOutboxStore;
import io.github.sessiontimer.internal.store.redis.script.Invocation;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.RequestJson;
import io.github.sessiontimer.internal.store.redis.script.RuleCodec;
import io.github.sessiontimer.internal.store.redis.script.Sequences;
import io.github.sessiontimer.internal.store.redis.script.Statuses;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts one batch to commands/write.lua, and reads the reply.
 *
 * <p>A call's shape is its commands without their sequence numbers, payloads, traces, rules and groups. Most calls of a
 * batch share a few shapes, so each shape is sent once, and those values travel beside them.
 */
final class WriteCodec {

    private final List<TimerDefinition> timers = new ArrayList<>(2);
    private final Map<String, Integer> timerPlaces = new HashMap<>(4);
    private final Map<List<RequestJson>, Integer> shapePlaces = new LinkedHashMap<>(4);

    /** Plain calls have no values, and most are one of a few lists that the service reuses. */
    private final IdentityHashMap<List<? extends Command<?>>, Integer> plainShapePlaces = new IdentityHashMap<>(4);

    private final List<byte[]> values = new ArrayList<>(0);
    private boolean writes;
    private boolean grows;

    private WriteCodec() {}

    /** Redis refuses the batch unless it arrives in its epoch, and by {@code notAfter} on Redis's clock. */
    static Invocation encode(WriteBatch batch, Shard shard, long notAfter) {
        WriteCodec codec = new WriteCodec();
        List<Integer> calls = new ArrayList<>(batch.calls.size());
        List<byte[]> arguments = new ArrayList<>(batch.calls.size());
        for (Call call : batch.calls) {
            calls.add(call.isPlain() ? codec.placeOfPlainShape(call) : codec.placeOfShape(call));
            arguments.add(call.encodedSessionId);
        }
        arguments.addAll(codec.values);
        RequestJson request = new RequestJson()
                .put("epoch", batch.epoch)
                .put("notAfter", notAfter)
                .flag("grows", codec.grows)
                .put("shapes", codec.shapePlaces.keySet())
                .put("calls", calls);
        boolean confirm = codec.writes && shard.confirmsWrites();
        return shard.invocation(StoreScripts.WRITE, Purpose.WRITES, codec.timers, request, arguments, confirm);
    }

    private int placeOfPlainShape(Call call) {
        return plainShapePlaces.computeIfAbsent(call.commands, unseen -> placeOfShape(call));
    }

    /** Places are counted from 1, as in Lua. */
    private int placeOfShape(Call call) {
        List<RequestJson> shape = new ArrayList<>(call.commands.size());
        boolean hasAsOf = call.commands.get(0) instanceof Command.AsOf;
        boolean mayAsk = false;
        for (Command<?> command : call.commands) {
            shape.add(addGroup(command.group(), describe(command))
                    .flag("plain", call.isPlain())
                    .flag("countsTime", hasAsOf && command.countsTime()));
            writes |= !(command instanceof Command.Status);
            mayAsk |= command.mayAsk();
        }
        shape.get(0).flag("mayAsk", mayAsk);
        return shapePlaces.computeIfAbsent(shape, unseen -> shapePlaces.size() + 1);
    }

    private int placeOfTimer(TimerDefinition timer) {
        return timerPlaces.computeIfAbsent(timer.name(), unseen -> {
            timers.add(timer);
            return timers.size();
        });
    }

    /** {@code op} names a function of lib/call-transitions.lua. */
    private RequestJson describe(Command<?> command) {
        RequestJson json = new RequestJson().put("timer", placeOfTimer(command.timer()));
        if (command instanceof Command.Start start) {
            return describeStart(start, json.put("op", "start").flag("grows", true));
        }
        if (command instanceof Command.Stop stop) {
            return addSequence(stop.sequence(), json.put("op", "stop"));
        }
        if (command instanceof Command.StopInGroup) {
            return json.put("op", "stopInGroup");
        }
        if (command instanceof Command.Import change) {
            json.put("op", "import")
                    .put("source", change.source())
                    .put("position", change.position())
                    .put("after", change.after())
                    .put("remembered", Micros.of(Command.Import.REMEMBERED));
            return change.start() == null ? json : describeStart(change.start(), json.flag("grows", !change.running()));
        }
        if (command instanceof Command.Reschedule change) {
            return describeReschedule(change, json.put("op", "reschedule"));
        }
        if (command instanceof Command.FireNow) {
            return json.put("op", "fireNow")
                    .flag("lapses", command.timer().overdue().action() != TimerDefinition.Overdue.Action.FIRE);
        }
        if (command instanceof Command.AsOf asOf) {
            return describeAsOf(asOf, json.put("op", "asOf"));
        }
        return json.put("op", command.getClass().getSimpleName().toLowerCase(Locale.ROOT));
    }

    /** Each row of the outbox has a time and a mark of its own, which therefore stay out of its shape. */
    private RequestJson describeAsOf(Command.AsOf asOf, RequestJson json) {
        json.put("known", RuleCodec.known(asOf.answers()));
        RowCopy row = asOf.row();
        if (row == null) {
            return json.put("time", asOf.answers().asOf());
        }
        values.add(Long.toString(asOf.answers().asOf()).getBytes(US_ASCII));
        values.add(RedisOutboxStore.encode(row.mark()));
        return json.put("table", row.table()).put("freshUntil", row.freshUntil());
    }

    private RequestJson describeStart(Command.Start start, RequestJson json) {
        TimerDefinition timer = start.timer();
        grows = true;
        json.flag("absolute", start.absolute())
                .flag("restart", start.restart())
                .flag("keepsTimeout", start.keepsTimeout());
        if (timer.staged()) {
            json.put("stage", new StagePlan(timer, start.rules().stages()).first());
        }
        if (timer.maxLifetime() != null) {
            json.put("lifetime", Micros.of(timer.maxLifetime()));
        }
        addSequence(start.sequence(), json);
        addPayload(start.payload(), json);
        addTrace(start.rules().trace(), json);
        if (!start.hasRules()) {
            return json.put("time", start.time());
        }
        values.addAll(RuleCodec.values(start));
        return json.flag("hasRules", true).flag("fromStart", timer.stagesFromStart());
    }

    /** One that only moves a deadline takes no memory, so a full Redis still takes it. */
    private RequestJson describeReschedule(Command.Reschedule change, RequestJson json) {
        boolean stores = change.payload() != null
                || change.hours() != null
                || change.group() != null
                || !change.stages().isEmpty();
        grows |= stores;
        json.flag("grows", stores)
                .flag("absolute", change.absolute())
                .put("declared", RuleCodec.declared(change.timer()));
        change.time().ifPresent(time -> json.put("time", time));
        if (!change.stages().isEmpty()) {
            json.put("stages", RuleCodec.text(change.stages()));
        }
        if (change.hours() != null) {
            json.put("hours", change.hours());
        }
        return addPayload(change.payload(), json);
    }

    private RequestJson addPayload(byte @Nullable [] payload, RequestJson json) {
        if (payload != null) {
            values.add(payload);
        }
        return json.flag("hasPayload", payload != null);
    }

    private void addTrace(@Nullable String trace, RequestJson json) {
        if (trace != null) {
            values.add(trace.getBytes(UTF_8));
        }
        json.flag("traced", trace != null);
    }

    private RequestJson addGroup(@Nullable String group, RequestJson json) {
        if (group != null) {
            values.add(group.getBytes(UTF_8));
        }
        return json.flag("grouped", group != null);
    }

    private RequestJson addSequence(OptionalLong sequence, RequestJson json) {
        sequence.ifPresent(number -> values.add(Sequences.encode(number).getBytes(US_ASCII)));
        return json.flag("numbered", sequence.isPresent());
    }

    /** What Redis has answered to one call: the results of its commands, or why it has applied none. */
    record Answer(List<Object> results, @Nullable SessionTimerException refusal) {}

    /** Returns the answers to the first calls of the batch. The script has left any others for another batch. */
    static List<Answer> decode(WriteBatch batch, Reply reply) {
        Reply results = reply.list(1);
        List<Answer> answers = new ArrayList<>(batch.calls.size());
        for (int place = 0; place < results.size(); ) {
            List<? extends Command<?>> commands = batch.calls.get(answers.size()).commands;
            answers.add(answer(commands, results, place, reply.number(0)));
            place += commands.size();
        }
        return answers;
    }

    private static Answer answer(List<? extends Command<?>> commands, Reply results, int first, long now) {
        if (results.isList(first) && results.list(first).text(0).equals("ASK")) {
            return new Answer(List.of(), new OpenTimeNeededException(now, RuleCodec.questions(results.list(first), 1)));
        }
        if (results.isList(first) && results.list(first).text(0).equals("ERROR")) {
            String error = results.list(first).text(1);
            return new Answer(
                    List.of(),
                    error.startsWith("OOM")
                            ? new TimerStoreUnavailableException(error, false, null)
                            : new SessionTimerException(error));
        }
        if (results.isList(first) && results.list(first).text(0).equals("SKIPPED")) {
            return new Answer(
                    List.of(), new SkippedRowException(results.list(first).number(1) == 1));
        }
        Object[] decoded = new Object[commands.size()];
        for (int i = 0; i < decoded.length; i++) {
            decoded[i] = result(commands.get(i), results, first + i, now);
        }
        return new Answer(List.of(decoded), null);
    }

    private static Object result(Command<?> command, Reply results, int place, long now) {
        if (command instanceof Command.Start) {
            return StartResult.valueOf(results.text(place));
        }
        if (command instanceof Command.Stop) {
            return StopResult.valueOf(results.text(place));
        }
        if (command instanceof Command.Status) {
            return results.isList(place)
                    ? Optional.of(Statuses.read(command.timer(), results.list(place), now))
                    : Optional.empty();
        }
        return results.number(place) == 1;
    }

    /** Passes on the dead letters that the batch has made of corrupt records. */
    static void decodeBurials(WriteBatch batch, Reply reply, BiConsumer<TimerDefinition, Poll.Burial> listener) {
        for (int i = 2; i < reply.size(); i++) {
            Reply buried = reply.list(i);
            TimerDefinition timer = batch.timerNamed(buried.text(0));
            for (int j = 1; j < buried.size(); j++) {
                Reply letter = buried.list(j);
                listener.accept(
                        timer,
                        new Poll.Burial(letter.text(0), timer.firstStage().name(), letter.text(2)));
            }
        }
    }
}
