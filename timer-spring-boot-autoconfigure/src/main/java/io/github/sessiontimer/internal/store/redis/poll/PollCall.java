package io.github.sessiontimer.internal.store.redis.poll;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Blob;
import io.github.sessiontimer.internal.model.CalendarNeededException;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Transition;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.Transaction;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
import io.github.sessiontimer.internal.store.redis.connection.Node;
import io.github.sessiontimer.internal.store.redis.format.RecordCodec;
import io.github.sessiontimer.internal.store.redis.format.StoredEntry;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.ScriptCall;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import io.github.sessiontimer.internal.store.redis.write.EntryWrite;
import io.github.sessiontimer.internal.store.redis.write.Read;
import io.github.sessiontimer.internal.store.redis.write.WriteLane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * One poll, carried out by commands/poll.lua. Its settlements are worked out from their claims, and need no read. One
 * whose entry has changed since goes through the shard's lane, as do the entries that the script could not claim.
 */
public final class PollCall {

    private final Poll poll;
    private final TimerDefinition timer;
    private final Shard shard;
    private final WriteLane lane;
    private final Duration callTimeout;
    private final Poll.Result[] results;
    private final List<Poll.Burial> buried = Collections.synchronizedList(new ArrayList<>(0));

    /** The places of the settlements that the script is sent. */
    private final List<Integer> sent = new ArrayList<>();

    private final List<byte[]> sessionIds = new ArrayList<>();
    private final List<Request> writes = new ArrayList<>();
    private final Set<String> endedTokens = new HashSet<>();

    public PollCall(Poll poll, Shard shard, WriteLane lane, Duration callTimeout) {
        this.poll = poll;
        this.timer = poll.timer();
        this.shard = shard;
        this.lane = lane;
        this.callTimeout = callTimeout;
        this.results = new Poll.Result[poll.settlements().size()];
    }

    /** Has the poll also end the turn that an ordered timer may have given to this token. */
    PollCall ending(String token) {
        endedTokens.add(token);
        return this;
    }

    /** With replicas to wait for, claims wait too: one that a failover undid could make a stop answer wrongly. */
    public CompletableFuture<Poll.Reply> run() {
        for (int place = 0; place < results.length; place++) {
            workOut(place, poll.settlements().get(place));
        }
        return shard.runPrepared(this::scriptCall, shard.confirmsWrites()).thenCompose(this::finish);
    }

    private void workOut(int place, Settlement settlement) {
        if (timer.ordered()) {
            endedTokens.add(settlement.lease().token());
        }
        try {
            Transition transition =
                    new Transition(settlement.claim().entry(), poll.storeTime(), 0, settlement.caller());
            results[place] = new Poll.Result.Made(transition.apply(settlement.command()));
            byte[] sessionId = settlement.lease().sessionId().getBytes(UTF_8);
            sent.add(place);
            sessionIds.add(sessionId);
            writes.add(EntryWrite.ifAsClaimed(
                    sessionId,
                    settlement.claim(),
                    Transaction.Update.of(timer, transition),
                    shard.settings().instance()));
        } catch (CalendarNeededException e) {
            results[place] = new Poll.Result.CalendarNeeded(e.hours());
        }
    }

    private ScriptCall scriptCall() {
        Request request = new Request()
                .put("ids", sessionIds)
                .put("writes", writes)
                .put("assumedNow", poll.storeTime())
                .putIfAny("endedTokens", endedTokens)
                .put("notAfter", shard.redisTimeBy(System.nanoTime() + callTimeout.toNanos()))
                .put("room", poll.room())
                .put("groupRoom", poll.groupRooms().usual())
                .put("groupRooms", Request.of(poll.groupRooms().named()))
                .put("running", Request.of(poll.groupRooms().running()))
                .put("namedGroups", poll.groupRooms().namedGroups())
                .put("maxBytes", Math.min(poll.maxBytes(), Poll.MAX_BYTES))
                .put("maxWeight", Poll.MAX_WEIGHT)
                .put("recordWeight", Poll.RECORD_WEIGHT)
                .put("token", poll.token())
                .put("lease", Micros.of(poll.lease()))
                .flag("takesSuspect", poll.takesSuspect())
                .flag("provisional", poll.provisional())
                .put("stages", describeStages(poll.watched()));
        if (timer.maxRate() > 0) {
            request.put("interval", 1e6 * shard.settings().shards() / timer.maxRate());
        }
        if (timer.overdue().action() != TimerDefinition.Overdue.Action.FIRE) {
            request.put("lapse", Micros.of(timer.overdue().after()));
        }
        return ScriptCall.check(StoreScripts.POLL, List.of(timer), request).over(Node.Purpose.POLLS);
    }

    /** Maps each stage that this instance listens to onto whether another follows it. */
    static Request describeStages(WatchedTimer watched) {
        TimerDefinition timer = watched.timer();
        Request stages = new Request();
        for (String stage : watched.storedStages()) {
            stages.put(stage, timer.stageAfter(timer.stageOrFirst(stage.isEmpty() ? null : stage)) != null);
        }
        return stages;
    }

    private CompletableFuture<Poll.Reply> finish(Reply reply) {
        long now = reply.number(0);
        List<CompletableFuture<?>> leftToModel = new ArrayList<>(0);
        boolean changesMore = false;
        for (Reply unsettled : reply.lists(1)) {
            int place = sent.get((int) unsettled.number(0));
            StoredEntry stored = StoredEntry.read(unsettled.bytes(1), unsettled.bytes(2), now);
            changesMore |= stored.entry()
                    .isHeldUnder(poll.settlements().get(place).lease().token());
            leftToModel.add(settleAgain(place, new Read(now, 0, Map.of(timer.name(), stored))));
        }
        List<String> obstacles = new ArrayList<>(reply.list(5).texts());
        List<Claim> claims = claims(reply.list(3), reply.list(4), now, obstacles);
        obstacles.forEach(sessionId -> leftToModel.add(recover(sessionId)));
        if (timer.ordered() && claims.size() < reply.list(3).size() / 2) {
            // The turn has gone to a corrupt record, and no settlement will end it.
            leftToModel.add(new PollCall(poll.onlySettling(List.of(), now), shard, lane, callTimeout)
                    .ending(poll.token())
                    .run());
        }
        long nextIn = changesMore || !obstacles.isEmpty()
                ? 0
                : reply.optionalNumber(2).orElse(Poll.NEVER);
        Poll.Groups groups = Poll.Groups.valueOf(reply.text(6));
        return CompletableFuture.allOf(leftToModel.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> new Poll.Reply(now, nextIn, claims, List.of(results), buried, groups));
    }

    private CompletableFuture<?> settleAgain(int place, Read read) {
        Settlement settlement = poll.settlements().get(place);
        Command.Settle command = settlement.command();
        return lane.submit(
                        Change.of(settlement.lease().sessionId(), List.of(command))
                                .by(settlement.caller()),
                        read)
                .<Poll.Result>thenApply(made -> new Poll.Result.Made(command.cast(made.get(0))))
                .exceptionallyCompose(failure -> failure.getCause() instanceof CalendarNeededException needed
                        ? completedFuture(new Poll.Result.CalendarNeeded(needed.hours()))
                        : failedFuture(failure))
                .thenAccept(result -> results[place] = result);
    }

    /** If that fails, the next poll meets the entry again. This one's claims are good all the same. */
    private CompletableFuture<?> recover(String sessionId) {
        Command.Recover command = new Command.Recover(poll.watched());
        return lane.submit(Change.of(sessionId, List.of(command)))
                .thenAccept(made -> command.cast(made.get(0))
                        .ifPresent(letter -> buried.add(Poll.Burial.of(timer, sessionId, letter))))
                .exceptionally(failure -> null);
    }

    /** A record that turns out to be corrupt joins the obstacles. */
    private List<Claim> claims(Reply claimed, Reply attachments, long now, List<String> obstacles) {
        List<Claim> claims = new ArrayList<>(claimed.size() / 2);
        for (int i = 0; i < claimed.size(); i += 2) {
            try {
                Entry entry = RecordCodec.decode(claimed.bytes(i + 1), now + Micros.of(poll.lease()));
                claims.add(new Claim(timer, new LeaseId(claimed.text(i), poll.token()), entry));
            } catch (RuntimeException corrupt) {
                obstacles.add(claimed.text(i));
            }
        }
        Map<String, byte[]> payloads = new HashMap<>(0);
        for (int i = 0; i < attachments.size(); i += 2) {
            byte[] payload = attachments.bytes(i + 1);
            if (payload.length > 0) {
                payloads.put(attachments.text(i), payload);
            }
        }
        for (Claim claim : payloads.isEmpty() ? List.<Claim>of() : claims) {
            Blob payload = claim.countdown().payload;
            if (payload != null && payload.storedAs() != null) {
                claim.countdown().payload = new Blob(payloads.get(claim.lease().sessionId()), payload.storedAs());
            }
        }
        claims.sort(Comparator.comparingLong(Claim::dueAt));
        return claims;
    }
}
