package io.github.sessiontimer.internal.store.redis.write;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.redis.connection.Node;
import io.github.sessiontimer.internal.store.redis.script.Invocation;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.RequestJson;
import io.github.sessiontimer.internal.store.redis.script.Script;
import io.github.sessiontimer.internal.store.redis.script.Sequences;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Calls that leave together: how they are put to batch.lua, and how its reply is read. */
record WriteBatch(List<Call> calls) {

    private static final int MAX_BYTES = 1 << 20;

    // By the codes that batch.lua and plain.lua declare.
    private static final List<List<Object>> START_RESULTS =
            each(StartResult.STARTED, StartResult.ALREADY_RUNNING, StartResult.RESTARTED, StartResult.STALE);
    private static final List<List<Object>> STOP_RESULTS =
            each(StopResult.STOPPED, StopResult.FIRING, StopResult.NOT_FOUND, StopResult.STALE);

    private static List<List<Object>> each(Object... results) {
        return Stream.of(results).map(List::of).toList();
    }

    /** Takes calls from the front, as many as hold Redis for a millisecond or two, and always one. */
    static WriteBatch takeFrom(Deque<Call> waiting) {
        List<Call> calls = new ArrayList<>(Math.min(waiting.size(), Poll.MAX_BATCH));
        int weight = 0;
        int bytes = 0;
        for (Call call = waiting.peekFirst(); call != null; call = waiting.peekFirst()) {
            weight += isLight(call) ? 1 : Poll.RECORD_WEIGHT * call.commands.size();
            bytes += call.bytes;
            if (!calls.isEmpty() && (weight > Poll.MAX_BATCH || bytes > MAX_BYTES)) {
                break;
            }
            calls.add(waiting.removeFirst());
        }
        return new WriteBatch(calls);
    }

    /** Returns whether the command is a bare {@code ZADD} or {@code ZREM} for a session that has no record. */
    private static boolean isPlain(Command<?> command) {
        if (command instanceof Command.Start start) {
            TimerDefinition timer = start.timer();
            return start.sequence().isEmpty()
                    && start.payload() == null
                    && !start.keepsTimeout()
                    && !timer.staged()
                    && !timer.ordered()
                    && timer.maxLifetime() == null;
        }
        return command instanceof Command.Stop stop && stop.sequence().isEmpty();
    }

    /** Returns whether the call is one such command, for a timer whose sessions are not known to have records. */
    static boolean isLight(Call call) {
        Command<?> first = call.commands.get(0);
        return call.commands.size() == 1 && isPlain(first) && !first.timer().staged();
    }

    Invocation invocation(Shard shard, String epoch, long notAfter) {
        IdentityHashMap<Command<?>, Integer> indexes = new IdentityHashMap<>(4);
        List<Command<?>> commands = new ArrayList<>(2);
        Map<String, TimerDefinition> timers = new LinkedHashMap<>(4);
        boolean writes = false;
        boolean starts = false;
        for (Call call : calls) {
            for (int i = 0; i < call.commands.size(); i++) {
                Command<?> command = call.commands.get(i);
                if (indexes.putIfAbsent(command, commands.size() + 1) == null) {
                    commands.add(command);
                    timers.putIfAbsent(command.timer().name(), command.timer());
                    writes |= !(command instanceof Command.Status);
                    starts |= command instanceof Command.Start
                            || (command instanceof Command.Import change && change.start() != null);
                }
            }
        }

        boolean confirm = writes && shard.confirmsWrites();
        RequestJson json = shard.request(timers.values(), confirm)
                .put("epoch", epoch)
                .put("notAfter", notAfter)
                .flag("starts", starts);
        List<byte[]> arguments = new ArrayList<>(calls.size() + 1);
        arguments.add(new byte[0]);
        json.array("calls");
        for (Call call : calls) {
            arguments.add(call.sessionId);
            if (call.commands.size() == 1) {
                json.add(Objects.requireNonNull(indexes.get(call.commands.get(0))));
            } else {
                json.array();
                call.commands.forEach(command -> json.add(Objects.requireNonNull(indexes.get(command))));
                json.endArray();
            }
        }
        json.endArray().array("commands");
        List<String> timerNames = List.copyOf(timers.keySet());
        for (Command<?> command : commands) {
            json.object().put("timer", timerNames.indexOf(command.timer().name()) + 1);
            describe(command, json, arguments);
            json.flag("plain", isPlain(command)).endObject();
        }
        arguments.set(0, json.endArray().endObject().bytes());
        return new Invocation(
                Script.WRITE,
                Node.Purpose.WRITES,
                shard.keysOf(timers.values()),
                arguments.toArray(byte[][]::new),
                confirm);
    }

    private static void describe(Command<?> command, RequestJson json, List<byte[]> arguments) {
        if (command instanceof Command.Start start) {
            describeStart(start, json.put("op", "start"), arguments);
        } else if (command instanceof Command.Import change) {
            describeImport(change, json, arguments);
        } else if (command instanceof Command.Stop stop) {
            json.put("op", "stop");
            stop.sequence().ifPresent(number -> json.put("sequence", Sequences.encode(number)));
        } else {
            json.put("op", command.getClass().getSimpleName().toLowerCase(Locale.ROOT));
        }
    }

    private static void describeImport(Command.Import change, RequestJson json, List<byte[]> arguments) {
        json.put("op", "import")
                .put("source", change.source())
                .put("position", change.position())
                .put("after", change.after())
                .flag("running", change.running())
                .put("remembered", Micros.of(Command.Import.REMEMBERED));
        if (change.start() != null) {
            describeStart(change.start(), json, arguments);
        }
    }

    private static void describeStart(Command.Start start, RequestJson json, List<byte[]> arguments) {
        TimerDefinition timer = start.timer();
        json.put("time", start.time())
                .flag("absolute", start.absolute())
                .flag("restart", start.restart())
                .flag("keepsTimeout", start.keepsTimeout());
        start.sequence().ifPresent(number -> json.put("sequence", Sequences.encode(number)));
        if (timer.staged()) {
            json.put("stage", timer.firstStage().name());
        }
        if (timer.maxLifetime() != null) {
            json.put("lifetime", Micros.of(timer.maxLifetime()));
        }
        if (start.payload() != null) {
            arguments.add(start.payload());
            json.put("payload", arguments.size());
        }
    }

    void complete(Reply reply) {
        for (int i = 0; i < calls.size(); i++) {
            Call call = calls.get(i);
            if (reply.get(i + 1) instanceof byte[]) {
                call.results.completeExceptionally(refusal(reply.text(i + 1)));
            } else if (call.commands.size() == 1) {
                call.results.complete(result(call.commands.get(0), reply, i + 1));
            } else {
                Reply results = reply.list(i + 1);
                call.results.complete(IntStream.range(0, results.size())
                        .mapToObj(n -> result(call.commands.get(n), results, n).get(0))
                        .toList());
            }
        }
    }

    private static SessionTimerException refusal(String error) {
        return error.startsWith("OOM")
                ? new TimerStoreUnavailableException(error, false, null)
                : new SessionTimerException(error);
    }

    /** Returns the result as a list of one, which for a start or a stop is a constant. */
    private static List<Object> result(Command<?> command, Reply reply, int index) {
        if (command instanceof Command.Start) {
            return START_RESULTS.get((int) reply.number(index));
        }
        if (command instanceof Command.Stop) {
            return STOP_RESULTS.get((int) reply.number(index));
        }
        if (!(command instanceof Command.Status)) {
            return List.of(reply.number(index) == 1);
        }
        if (reply.get(index) instanceof Long) {
            return List.of(Optional.empty());
        }
        Reply status = reply.list(index);
        return List.of(Optional.of(new TimerStatus(
                TimerStatus.State.valueOf(status.text(0)),
                command.timer().stageOrFirst(status.optionalText(1)),
                Micros.toInstant(status.number(2)),
                Micros.toDuration(status.number(3)),
                (int) status.number(4))));
    }
}
