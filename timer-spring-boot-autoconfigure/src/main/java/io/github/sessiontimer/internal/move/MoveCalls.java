package io.github.sessiontimer.internal.move;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.store.redis.RedisAccess;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.script.Script;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.Keys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The move's calls to Redis. They block, and fail as unprepared if the shard's layout is no longer the expected one.
 * Shards are numbered as in the new layout, and those that only the old one has come after them.
 */
final class MoveCalls {

    /** How many members one step takes, so that it holds Redis up for no more than a few milliseconds. */
    static final int PAGE = 200;

    private static final String LUA = "io/github/sessiontimer/internal/move/lua";
    private static final Script META = Script.load(LUA, "meta", StoreScripts.DIRECTORY);
    private static final Script TAKE = Script.load(LUA, "take");
    private static final Script PUT = Script.load(LUA, "put", StoreScripts.DIRECTORY);

    private static final Duration TURN = Duration.ofSeconds(3);
    private static final Duration TURN_RENEWAL = Duration.ofMillis(500);
    private static final Duration TURN_RETRY = Duration.ofMillis(100);

    private final RedisAccess redis;
    private final Route route;
    private final String mover;
    private final Keys keys;
    private final Set<String> oldTags;
    private final List<String> tags;
    private long turnTakenAt;
    private long now;

    record Probe(boolean wasSwept, boolean hasListeners) {}

    MoveCalls(RedisAccess redis, String namespace, Route route, String mover) {
        this.redis = redis;
        this.route = route;
        this.mover = mover;
        this.keys = new Keys(namespace, route.toShards());
        this.oldTags = IntStream.range(0, route.fromShards())
                .mapToObj(new Keys(namespace, route.fromShards())::tag)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        this.tags = Stream.concat(IntStream.range(0, route.toShards()).mapToObj(keys::tag), oldTags.stream())
                .distinct()
                .toList();
    }

    Route route() {
        return route;
    }

    int shards() {
        return tags.size();
    }

    boolean isOld(int shard) {
        return oldTags.contains(tags.get(shard));
    }

    boolean isNew(int shard) {
        return shard < route.toShards();
    }

    int newShardOf(byte[] sessionId) {
        return keys.shardOf(sessionId);
    }

    String prefix() {
        return keys.prefix();
    }

    String key(int shard, String afterTag) {
        return keys.prefix() + "{" + tags.get(shard) + "}:" + afterTag;
    }

    /** Returns Redis's time when a layout was last read. */
    long now() {
        return now;
    }

    /** The turn only saves work: two movers at once do no harm. Every call renews it in time. */
    void awaitTurn() {
        while (!takeTurn()) {
            pause(TURN_RETRY);
        }
    }

    private boolean takeTurn() {
        turnTakenAt = System.nanoTime();
        Request request = new Request().put("mover", mover).put("span", Micros.of(TURN));
        return onMeta(0, "takeTurn", request).number(0) == 1;
    }

    void endTurn() {
        try {
            onMeta(0, "endTurn", new Request().put("mover", mover));
        } catch (SessionTimerException e) {
            // It runs out by itself, and the caller has the failure that matters.
        }
    }

    void pause(Duration span) {
        for (long ends = System.nanoTime() + span.toNanos(); ends - System.nanoTime() > 0; ) {
            LockSupport.parkNanos(ends - System.nanoTime());
        }
    }

    /** Returns the empty string if the shard has none. */
    String layout(int shard) {
        Reply reply = onMeta(shard, "layout", new Request());
        now = reply.number(1);
        return reply.text(0);
    }

    /** Also removes the given fields. The empty string stands for no layout. */
    void changeLayout(int shard, String from, String to, List<String> without) {
        Request request = new Request().put("layout", from).put("to", to).put("without", without);
        join(send(META, shard, List.of(), request.put("action", "changeLayout"), true));
    }

    /** Returns the error of each command that only the move needs, and that Redis refuses. */
    Map<String, String> refusedCommands() {
        Map<String, String> errors = new LinkedHashMap<>();
        onMeta(0, "refused", new Request()).lists(0).forEach(each -> errors.put(each.text(0), each.text(1)));
        return errors;
    }

    /** Puts an expired member into a sorted set of shard 0 again, and wakes the pollers. */
    Probe probe(Table swept) {
        Request request = new Request()
                .put("action", "probe")
                .put("layout", route.before())
                .put("channel", keys.channel())
                .put("hint", OldInstances.PROBED_TIMER + " 0 0");
        Reply reply = join(send(META, 0, List.of(key(0, swept.key())), request, false));
        return new Probe(reply.number(0) == 1, reply.number(1) > 0);
    }

    void endProbe(Table swept) {
        join(send(META, 0, List.of(key(0, swept.key())), new Request().put("action", "endProbe"), false));
    }

    /** Returns the namespace's keys on the shard's server. From a script, that works behind a proxy too. */
    Set<String> keysBeside(int shard) {
        String pattern = keys.prefix().replaceAll("[*?\\[\\]\\\\]", "\\\\$0") + "*";
        Set<String> found = new HashSet<>();
        scan(cursor -> onMeta(shard, "scan", cursor.put("pattern", pattern)), page -> found.addAll(page.texts()));
        return found;
    }

    Map<String, String> meta(int shard) {
        Map<String, String> fields = new HashMap<>();
        scan(cursor -> onMeta(shard, "fields", cursor), page -> {
            for (int i = 0; i < page.size(); i += 2) {
                fields.put(page.text(i), page.text(i + 1));
            }
        });
        return fields;
    }

    /** Gives the shard's meta the fields that it lacks, these declarations of timers, and at least this count of writes. */
    void inherit(int shard, Map<String, String> fields, Set<String> declared, long writes) {
        Request added = new Request();
        fields.forEach(added::put);
        Request request = new Request().put("layout", route.underWay()).put("action", "inherit");
        join(send(
                META,
                shard,
                List.of(),
                request.put("fields", added).put("declared", declared).put("writes", writes),
                true));
    }

    /** Describes the first key that is not of its table's type. The shard must not have been closed yet. */
    Optional<String> findWrongType(int shard, List<Table> tables) {
        Reply reply = take(shard, route.before(), "checkTypes", tables, table -> List.of(), new Request());
        return reply.size() == 1
                ? Optional.empty()
                : Optional.of("the key %s holds a %s, not a %s".formatted(reply.text(0), reply.text(1), reply.text(2)));
    }

    /** Returns a page of a sorted set. */
    List<byte[]> members(int shard, Table table, long rank) {
        Request request = new Request().put("rank", rank).put("count", PAGE);
        return bytesOf(take(shard, "listSorted", List.of(table), request).list(0));
    }

    void forEachPageOfFields(int shard, Table table, Consumer<List<byte[]>> action) {
        scan(
                cursor -> take(shard, "listHash", List.of(table), cursor.put("count", PAGE)),
                page -> action.accept(bytesOf(page)));
    }

    /** Returns the rows of as many of the first names as fit into one reply, which is at least one. */
    List<Row> read(int shard, List<Table> tables, List<byte[]> names) {
        Reply columns = take(shard, route.underWay(), "read", tables, table -> names, new Request());
        List<Row> rows = new ArrayList<>();
        for (int place = 0; place < columns.list(0).size(); place++) {
            List<byte @Nullable []> values = new ArrayList<>(tables.size());
            for (int table = 0; table < tables.size(); table++) {
                values.add(columns.list(table).bytes(place));
            }
            rows.add(new Row(names.get(place), tables, values));
        }
        return rows;
    }

    void remove(int shard, Map<Table, List<byte[]>> names) {
        List<Table> tables = List.copyOf(names.keySet());
        take(shard, route.underWay(), "remove", tables, table -> names.getOrDefault(table, List.of()), new Request());
    }

    /** Gives some timers of the first run in this field their leases. Returns false once there is no run. */
    boolean leaseRun(int shard, String field, Table due, Table leases, Table records) {
        Request request = new Request().put("field", field).put("count", PAGE);
        return take(shard, "leaseRun", List.of(due, leases, records), request).number(0) == 1;
    }

    /** Makes the family's keys in a new shard, and stores there what the request has. It does not block. */
    CompletableFuture<Reply> put(int shard, Family family, Request request) {
        String tag = tags.get(shard);
        List<byte[]> named = family.isLedger() ? keys.ofLedger(tag, family.name()) : keys.ofTimer(tag, family.name());
        request.put("layout", route.underWay())
                .put("channel", keys.channel())
                .put("shard", shard)
                .put("timers", family.isLedger() ? List.of() : List.of(new Request().put("name", family.name())));
        return send(
                PUT, shard, named.stream().map(key -> new String(key, UTF_8)).toList(), request, true);
    }

    <T> T join(CompletableFuture<T> call) {
        try {
            return call.join();
        } catch (CompletionException e) {
            throw Failures.ofCommand(e);
        }
    }

    private Reply onMeta(int shard, String action, Request request) {
        return join(send(META, shard, List.of(), request.put("action", action), false));
    }

    private Reply take(int shard, String action, List<Table> tables, Request request) {
        return take(shard, route.underWay(), action, tables, table -> List.of(), request);
    }

    private Reply take(
            int shard,
            String layout,
            String action,
            List<Table> tables,
            Function<Table, List<byte[]>> names,
            Request request) {
        List<Request> described = tables.stream()
                .map(table -> new Request()
                        .flag("sorted", table.sorted())
                        .put(
                                "names",
                                names.apply(table).stream().map(table::stored).toList()))
                .toList();
        request.put("layout", layout).put("action", action).put("tables", described);
        List<String> named =
                tables.stream().map(table -> key(shard, table.key())).toList();
        return join(send(TAKE, shard, named, request, false));
    }

    private CompletableFuture<Reply> send(
            Script script, int shard, List<String> named, Request request, boolean confirm) {
        if (System.nanoTime() - turnTakenAt > TURN_RENEWAL.toNanos()) {
            takeTurn();
        }
        List<String> all =
                Stream.concat(Stream.of(key(shard, "meta")), named.stream()).toList();
        List<byte[]> arguments = List.of(request.bytes());
        return confirm ? redis.write(script, all, arguments) : redis.run(script, all, arguments);
    }

    private static void scan(Function<Request, Reply> step, Consumer<Reply> action) {
        String cursor = "0";
        do {
            Reply reply = step.apply(new Request().put("cursor", cursor));
            action.accept(reply.list(1));
            cursor = reply.text(0);
        } while (!cursor.equals("0"));
    }

    private static List<byte[]> bytesOf(Reply list) {
        return IntStream.range(0, list.size()).mapToObj(list::bytes).toList();
    }
}
