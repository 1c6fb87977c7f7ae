package io.github.sessiontimer.faults;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.StartRules;
import io.github.sessiontimer.internal.store.Polls;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.testing.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No script works on more than 250 records or reads more than a mebibyte, even where only Redis knows what a call will meet. */
@FaultTest
@Tag("store")
class ScriptBudgetTest {

    private static final int LARGE = 256 * 1024;

    @AutoClose
    private final RedisServer redis = RedisServer.start("slowlog-log-slower-than 0", "slowlog-max-len 100000");

    private final TimerDefinition timer = Definitions.timer("idle", "remember=2s");

    @AutoClose
    private final RedisTimerStore store = new RedisTimerStore(
            RedisEndpoint.of(redis.uri()), new RedisStoreSettings("test", 1, ofSeconds(30), 0, List.of(timer)));

    @Test
    void stopsFreeLargePayloadsWithoutReadingThem() {
        startAll(60, OptionalLong.empty(), LARGE);
        redis.admin().slowlogReset();

        assertThat(stopAll(60)).containsOnly(StopResult.STOPPED);

        assertThat(commandsOn("attachments")).containsOnly("TYPE", "HDEL");
        assertThat(redis.admin().hkeys(key("attachments"))).containsExactly("");
    }

    @Test
    void stopsWithoutNumbersEnd250RecordsAtATime() {
        startAll(600, OptionalLong.empty(), 1);

        assertThat(stopAll(600)).containsOnly(StopResult.STOPPED);

        assertThat(fieldsRemovedAtOnce("records")).contains(250).allMatch(fields -> fields <= 250);
    }

    @Test
    void aPollClaimsAMebibyteAtATimeAndSettlesWithoutReadingIt() {
        startAll(20, OptionalLong.empty(), LARGE);
        List<Claim> claims = claimAll(20);
        redis.admin().slowlogReset();

        finish(claims);

        assertThat(store.counts(timer).join().firing()).isZero();
        assertThat(commandsOn("attachments")).containsOnly("TYPE", "HDEL");
    }

    @Test
    void thePayloadsOfSuccessorsAreSweptWithoutBeingRead() {
        startAll(20, OptionalLong.of(4), 1);
        startAll(20, OptionalLong.of(6), LARGE);
        finish(claimAll(20));
        redis.admin().slowlogReset();

        Waiting.await()
                .until(() -> poll(List.of(), 0).isEmpty() && redis.admin().hlen(key("attachments")) == 1);

        assertThat(commandsOn("attachments")).containsOnly("TYPE", "HDEL", "HLEN");
    }

    @Test
    void noScriptGrowsWithTheNumberOfDeclaredTimers() {
        List<TimerDefinition> timers = IntStream.range(0, 250)
                .mapToObj(n -> Definitions.timer("t" + n, ""))
                .toList();
        try (RedisTimerStore many = new RedisTimerStore(
                RedisEndpoint.of(redis.uri()), new RedisStoreSettings("many", 1, ofSeconds(30), 0, timers))) {
            redis.freeze();
            var stops = IntStream.range(0, 1000)
                    .mapToObj(n -> many.apply("s" + n, new Command.Stop(timers.get(n % 250), OptionalLong.empty())))
                    .toList();
            redis.thaw();

            assertThat(stops).map(CompletableFuture::join).containsOnly(StopResult.NOT_FOUND);
            assertThat(redis.admin().dbsize()).as("every placeholder").isEqualTo(1 + 7 * 250);
            assertSoftly(softly -> {
                softly.assertThat(commands()
                                .filter(words -> words.get(0).equals("EVALSHA"))
                                .mapToInt(words -> Integer.parseInt(words.get(2).toString()))
                                .max())
                        .as("the most keys of a script")
                        .hasValue(1 + 7 * 100);
                softly.assertThat(commands()
                                .filter(words -> List.of("HGET", "HMGET")
                                                .contains(words.get(0).toString())
                                        && words.get(1).toString().endsWith(":records"))
                                .mapToInt(ScriptBudgetTest::fieldsOf)
                                .sum())
                        .as("records read")
                        .isBetween(1000, 4000);
            });
        }
    }

    @Test
    void aPollReadsNoMoreBehindABacklogOfAnotherGroupThanWithout() {
        store.suspendGroup("suspended", 0, true, List.of()).join();
        List<List<String>> commands = new ArrayList<>();
        for (int backlog : List.of(10, 3000)) {
            startGroup("suspended", backlog);
            startGroup("big", backlog);
            startGroup("small-" + backlog, 1);
            redis.admin().slowlogReset();

            assertThat(poll(List.of(), 3)).extracting(Claim::group).contains("small-" + backlog);
            commands.add(commandsOn("index"));
        }

        assertThat(commands.get(1)).isNotEmpty().isEqualTo(commands.get(0));
    }

    private void startGroup(String group, int sessions) {
        StartRules rules = new StartRules(OwnStages.NONE, null, group);
        Command.Start start = new Command.Start(timer, 0, false, false, false, OptionalLong.empty(), null, rules);
        IntStream.range(0, sessions)
                .mapToObj(i -> store.apply(group + i, start))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private void startAll(int sessions, OptionalLong sequence, int payloadBytes) {
        Command.Start start = new Command.Start(timer, 0, false, false, false, sequence, new byte[payloadBytes]);
        IntStream.range(0, sessions)
                .mapToObj(i -> store.apply("s" + i, start))
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** While Redis stands still, the stops pile up into full batches. */
    private List<StopResult> stopAll(int sessions) {
        Command.Stop stop = new Command.Stop(timer, OptionalLong.empty());
        redis.freeze();
        var stops = IntStream.range(0, sessions)
                .mapToObj(i -> store.apply("s" + i, stop))
                .toList();
        redis.thaw();
        return stops.stream().map(CompletableFuture::join).toList();
    }

    private List<Claim> claimAll(int sessions) {
        List<Claim> claims = new ArrayList<>();
        while (claims.size() < sessions) {
            List<Claim> some = poll(List.of(), 100);
            assertThat(some.stream().mapToInt(claim -> claim.payload().length).sum())
                    .isBetween(1, Poll.MAX_BYTES);
            claims.addAll(some);
        }
        return claims;
    }

    private void finish(List<Claim> claims) {
        poll(claims.stream().map(Polls::handled).toList(), 0);
    }

    private List<Claim> poll(List<Settlement> settlements, int room) {
        return store.poll(Polls.of(timer, 0, Set.of("timeout"), settlements, room, "token", ofSeconds(60)))
                .join()
                .claims();
    }

    private static String key(String kind) {
        return "session-timer:test:{0-552}:of-1:idle:" + kind;
    }

    private List<String> commandsOn(String kind) {
        return commands()
                .filter(words -> words.size() > 1 && words.get(1).equals(key(kind)))
                .map(words -> words.get(0).toString())
                .toList();
    }

    private List<Integer> fieldsRemovedAtOnce(String kind) {
        return commands()
                .filter(words -> words.get(0).equals("HDEL") && words.get(1).equals(key(kind)))
                .map(ScriptBudgetTest::fieldsOf)
                .toList();
    }

    /** Reads the slow log, which has every command. */
    private Stream<List<?>> commands() {
        return redis.admin().slowlogGet(100_000).stream().map(entry -> (List<?>) ((List<?>) entry).get(3));
    }

    /** Of a long command the slow log keeps 31 words, and says how many more it had. */
    private static int fieldsOf(List<?> words) {
        return words.size() < 32
                ? words.size() - 2
                : 29 + Integer.parseInt(words.get(31).toString().replaceAll("\\D", ""));
    }
}
