package io.github.sessiontimer.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.HistoryNote;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.NextStage;
import io.github.sessiontimer.internal.store.OpenTimeQuestion;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.WatchedTimer;
import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;
import io.github.sessiontimer.internal.store.redis.script.Invocation;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.RequestJson;
import io.github.sessiontimer.internal.store.redis.script.RuleCodec;
import io.github.sessiontimer.internal.store.redis.script.Sequences;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * One poll, carried out by commands/poll.lua. That takes one script call, unless the script stops before it claims:
 * because the settlements were too much for one script, or because it arrived late. The rest is then sent again.
 */
final class PollCall {

    private static final int LENGTH_OF_UNFINISHED_REPLY = 4;

    private final Poll poll;
    private final TimerDefinition timer;
    private final Shard shard;
    private final int shards;
    private final Duration callTimeout;
    private final Set<Lease> lost = new HashSet<>();
    private final Set<Lease> givenUp = new HashSet<>();
    private final Map<Lease, Set<OpenTimeQuestion>> questions = new HashMap<>();
    private final List<Poll.Burial> buried = new ArrayList<>();

    PollCall(Poll poll, Shard shard, int shards, Duration callTimeout) {
        this.poll = poll;
        this.timer = poll.timer();
        this.shard = shard;
        this.shards = shards;
        this.callTimeout = callTimeout;
    }

    CompletableFuture<Poll.Reply> run() {
        return run(poll.settlements());
    }

    private CompletableFuture<Poll.Reply> run(List<Settlement> settlements) {
        // Settlements that differ only in their session are described once.
        Map<RequestJson, List<Settlement>> groups = new LinkedHashMap<>();
        settlements.forEach(settlement -> groups.computeIfAbsent(describe(settlement), unseen -> new ArrayList<>())
                .add(settlement));
        List<RequestJson> descriptions = new ArrayList<>();
        List<Settlement> sent = new ArrayList<>(settlements.size());
        for (List<Settlement> group : groups.values()) {
            descriptions.add(describe(group.get(0)).put("count", group.size()));
            sent.addAll(group);
        }
        return shard.runPrepared(() -> invocation(descriptions, sent)).thenCompose(reply -> {
            noteRemarksAndBurials(reply, sent);
            return reply.size() == LENGTH_OF_UNFINISHED_REPLY
                    ? run(sent.subList((int) reply.number(1), sent.size()))
                    : CompletableFuture.completedFuture(new Poll.Reply(
                            reply.number(0),
                            reply.optionalNumber(4).orElse(Poll.NEVER),
                            claims(reply),
                            lost,
                            buried,
                            givenUp,
                            questions));
        });
    }

    /** With replicas to wait for, claims wait too: one that a failover undid could make a stop answer wrongly. */
    private Invocation invocation(List<RequestJson> descriptions, List<Settlement> settlements) {
        RequestJson request = new RequestJson()
                .put("settlements", descriptions)
                .put("notAfter", shard.redisTimeBy(System.nanoTime() + callTimeout.toNanos()))
                .put("room", Math.min(poll.room(), Poll.MAX_BATCH))
                .put("maxBytes", Math.min(poll.maxBytes(), Poll.MAX_BYTES))
                .put("token", poll.token())
                .put("lease", Micros.of(poll.lease()))
                .put("stages", describeStages(new WatchedTimer(timer, poll.stages())))
                .put("declared", RuleCodec.declared(timer))
                .put("maxAttempts", timer.retry().maxAttempts());
        if (timer.staged()) {
            request.put("firstStage", timer.firstStage().name());
        }
        if (timer.maxRate() > 0) {
            request.put("interval", 1e6 * shards / timer.maxRate());
        }
        if (timer.overdue().action() != TimerDefinition.Overdue.Action.FIRE) {
            request.put("lapse", Micros.of(timer.overdue().after()));
        }
        List<byte[]> sessionIds = settlements.stream()
                .map(settlement -> settlement.lease().sessionId().getBytes(UTF_8))
                .toList();
        return shard.invocation(
                StoreScripts.POLL, Purpose.POLLS, List.of(timer), request, sessionIds, shard.confirmsWrites());
    }

    /** Maps each stage that this instance listens to onto whether another follows it. */
    static RequestJson describeStages(WatchedTimer watched) {
        TimerDefinition timer = watched.timer();
        RequestJson stages = new RequestJson();
        for (String stage : watched.storedStages()) {
            stages.put(
                    stage, timer.stageAfter(stage.isEmpty() ? timer.firstStage().name() : stage) != null);
        }
        return stages;
    }

    /** {@code op} names a function of lib/delivery-transitions.lua. */
    private RequestJson describe(Settlement settlement) {
        if (settlement instanceof Settlement.Answered answered) {
            return describe(answered.settlement())
                    .put("asOf", answered.answers().asOf())
                    .put("known", RuleCodec.known(answered.answers()));
        }
        if (settlement instanceof Settlement.KeepingStage keeping) {
            return describe(keeping.settlement()).flag("keepsStage", true);
        }
        RequestJson json = new RequestJson().put("token", settlement.lease().token());
        if (settlement instanceof Settlement.Finish finish) {
            json.put("op", "finish").flag("fired", finish.fired());
        } else if (settlement instanceof Settlement.Advance advance) {
            json.put("op", "advance").put("stage", advance.stage()).put("delay", advance.delay());
            if (!timer.jitter().isZero()) {
                json.put("jitter", advance.jitter(timer));
            }
        } else if (settlement instanceof Settlement.Defer defer) {
            json.put("op", "defer").put("delay", defer.delay()).flag("withinLifetime", defer.withinLifetime());
        } else if (settlement instanceof Settlement.Retry retry) {
            json.put("op", "retry").put("delay", retry.delay());
        } else if (settlement instanceof Settlement.Bury bury) {
            json.put("op", "bury").put("error", bury.error());
        } else if (settlement instanceof Settlement.Release release) {
            json.put("op", "release").flag("fresh", release.fresh());
        }
        String action = timer.keepHistory().isZero() ? null : HistoryNote.actionOf(settlement);
        if (action != null) {
            json.put("action", action).put("text", HistoryNote.textOf(settlement));
        }
        return json;
    }

    private void noteRemarksAndBurials(Reply reply, List<Settlement> sent) {
        for (Reply remark : reply.lists(2)) {
            Lease lease = sent.get((int) remark.number(0)).lease();
            switch (remark.text(1)) {
                case "ASK" -> questions.put(lease, RuleCodec.questions(remark, 2));
                case "GIVEN_UP" -> givenUp.add(lease);
                default -> lost.add(lease);
            }
        }
        for (Reply letter : reply.lists(3)) {
            buried.add(new Poll.Burial(letter.text(0), timer.stageOrFirst(letter.optionalText(1)), letter.text(2)));
        }
    }

    private List<Claim> claims(Reply reply) {
        List<Claim> claims = new ArrayList<>();
        for (Reply page : reply.lists(5)) {
            Reply ids = page.list(0);
            Reply deadlines = page.list(1);
            for (int i = 0; i < ids.size(); i++) {
                claims.add(plainClaim(ids.text(i), deadlines.score(Math.min(i, deadlines.size() - 1))));
            }
        }
        Reply payloads = reply.list(7);
        int nextPayload = 0;
        for (Reply claim : reply.lists(6)) {
            claims.add(new Claim(
                    new Lease(claim.text(0), poll.token()),
                    timer.stageOrFirst(claim.optionalText(1)),
                    claim.number(2),
                    (int) claim.number(3),
                    (int) claim.number(4),
                    claim.number(5) == 1,
                    Sequences.decode(claim.optionalText(6)),
                    claim.optionalNumber(7),
                    claim.optionalNumber(8),
                    claim.optionalText(11),
                    claim.optionalText(12),
                    claim.optionalText(13),
                    claim.number(9) == 1 ? payloads.bytes(nextPayload++) : null,
                    claim.isList(10) ? nextStage(claim.list(10)) : null));
        }
        claims.sort(Comparator.comparingLong(Claim::dueAt));
        return claims;
    }

    private Claim plainClaim(String sessionId, long dueAt) {
        OptionalLong none = OptionalLong.empty();
        return new Claim(
                new Lease(sessionId, poll.token()),
                timer.firstStage().name(),
                dueAt,
                1,
                0,
                true,
                none,
                none,
                none,
                null,
                null,
                null,
                null,
                null);
    }

    private static NextStage nextStage(Reply next) {
        return new NextStage(next.number(0), next.number(1), next.optionalText(2));
    }
}
