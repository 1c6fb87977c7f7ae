package io.github.sessiontimer.internal.store.redis;

import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.Lease;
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
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** How a poll is put to settle.lua and claim.lua, and how their reply is read. */
final class PollCodec {

    private PollCodec() {}

    /** With replicas to wait for, claims wait too: one that a failover undid could make a stop answer wrongly. */
    static Invocation invocation(Poll poll, List<SettlementGroup> groups, Shard shard, int shards) {
        TimerDefinition timer = poll.timer();
        RequestJson json = shard.request(List.of(timer), shard.confirmsWrites())
                .put("room", Math.min(poll.room(), Poll.MAX_BATCH))
                .put("token", poll.token())
                .put("lease", Micros.of(poll.lease()))
                .put("maxAttempts", timer.retry().maxAttempts());
        if (timer.staged()) {
            json.put("firstStage", timer.firstStage().name());
        }
        if (timer.maxRate() > 0) {
            json.put("interval", 1e6 * shards / timer.maxRate());
        }
        if (timer.overdue().action() != TimerDefinition.Overdue.Action.FIRE) {
            json.put("lapse", Micros.of(timer.overdue().after()));
        }
        describeStages(poll, json);
        json.array("settlements");
        groups.forEach(group -> group.describe(json));
        json.endArray();

        byte[][] arguments = new byte[groups.size() + 1][];
        arguments[0] = json.endObject().bytes();
        for (int i = 1; i < arguments.length; i++) {
            arguments[i] = groups.get(i - 1).sessionIds();
        }
        return new Invocation(
                Script.POLL, Node.Purpose.POLLS, shard.keysOf(List.of(timer)), arguments, shard.confirmsWrites());
    }

    private static void describeStages(Poll poll, RequestJson json) {
        json.object("stages");
        for (String stage : poll.stages()) {
            boolean more = poll.timer().stageAfter(stage) != null;
            if (poll.timer().staged()) {
                json.put(stage, more);
            }
            if (stage.equals(poll.timer().firstStage().name())) {
                json.put("", more);
            }
        }
        json.endObject();
    }

    static Poll.Reply read(Poll poll, List<SettlementGroup> groups, Reply reply) {
        Set<Lease> lost = new HashSet<>();
        Reply places = reply.list(2);
        for (int i = 0; i < places.size(); i += 2) {
            lost.add(groups.get((int) places.number(i)).leases().get((int) places.number(i + 1)));
        }

        List<String> plain = PackedIds.unpack(reply.list(3).bytes(0));
        Reply deadlines = reply.list(3).list(1);
        boolean run = reply.list(3).number(2) == 1;
        Reply others = reply.list(4);
        List<Claim> claims = new ArrayList<>(plain.size() + others.size());
        for (int i = 0; i < others.size(); i++) {
            claims.add(claim(poll, others.list(i)));
        }
        OptionalLong none = OptionalLong.empty();
        String stage = poll.timer().firstStage().name();
        for (int i = 0; i < plain.size(); i++) {
            Lease lease = new Lease(plain.get(i), poll.token(), run ? i : Lease.ALONE);
            claims.add(new Claim(
                    lease,
                    stage,
                    deadlines.score(Math.min(i, deadlines.size() - 1)),
                    1,
                    0,
                    true,
                    none,
                    none,
                    none,
                    null));
        }
        if (others.size() > 0) {
            claims.sort(Comparator.comparingLong(Claim::dueAt));
        }

        List<Poll.Burial> buried = new ArrayList<>();
        Reply letters = reply.list(5);
        for (int i = 0; i < letters.size(); i++) {
            Reply letter = letters.list(i);
            buried.add(
                    new Poll.Burial(letter.text(0), poll.timer().stageOrFirst(letter.optionalText(1)), letter.text(2)));
        }
        return new Poll.Reply(reply.number(0), reply.optionalNumber(1).orElse(Poll.NEVER), claims, lost, buried);
    }

    private static Claim claim(Poll poll, Reply claim) {
        return new Claim(
                new Lease(claim.text(0), poll.token()),
                poll.timer().stageOrFirst(claim.optionalText(1)),
                claim.number(2),
                (int) claim.number(3),
                (int) claim.number(4),
                claim.number(5) == 1,
                Sequences.decode(claim.optionalText(6)),
                claim.optionalNumber(7),
                claim.optionalNumber(8),
                claim.optionalBytes(9));
    }
}
