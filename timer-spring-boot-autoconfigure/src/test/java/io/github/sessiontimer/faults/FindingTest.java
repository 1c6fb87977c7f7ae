package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.TimerPage;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Lists, bulk actions and history on a cluster, at a bounded cost, and with an index that is damaged. */
@FaultTest
@Tag("store")
class FindingTest {

    private static final TimerQuery ALL = TimerQuery.of("default");
    private static final StartOptions OF_TENANT = StartOptions.defaults().group("tenant-7");

    @Test
    void everythingWorksOnACluster() {
        try (RedisCluster redis = RedisCluster.start(0);
                Service service = Service.on(redis).with("keep-history=1h", "retry.max-attempts=1")) {
            Instance instance = service.start(event -> {
                throw new IllegalStateException("The database is away");
            });
            SessionTimerAdmin admin = instance.admin();
            startAll(instance.timers(), "waits-", 500, OF_TENANT);
            startAll(instance.timers(), "dies-", 200, OF_TENANT.timeout(ZERO));
            instance.timers().pause("waits-0");

            List<TimerEntry> entries = new ArrayList<>();
            await().until(() -> admin.count(ALL.state(State.DEAD)) == 200);
            for (TimerQuery query = ALL.group("tenant-7").limit(64); query != null; ) {
                TimerPage page = admin.list(query);
                entries.addAll(page.entries());
                query = page.next().map(query::after).orElse(null);
            }
            assertThat(entries).extracting(TimerEntry::sessionId).hasSize(499).doesNotHaveDuplicates();
            assertThat(entries.stream().map(entry -> entry.status().dueAt()).toList())
                    .isSorted();

            // Each fails again at once, while the call is still at work.
            assertThat(admin.replayAll("default")).isEqualTo(200);
            await().until(() -> admin.count(ALL.state(State.DEAD)) == 200);
            assertThat(admin.stopGroup("tenant-7")).isEqualTo(700);
            assertThat(admin.history("dies-7"))
                    .extracting(TimerHistoryEntry::action)
                    .containsExactly("started", "dead", "replayed", "dead", "stopped");
            redis.primaries()
                    .forEach(primary ->
                            assertThat(service.storedOn(primary).differences()).isEmpty());
        }
    }

    @Test
    void aPageReadsAboutItsOwnSizeHoweverManyShareItsDeadline() {
        try (RedisServer redis = loggingEveryCommand();
                Service service = Service.on(redis).with("shards=8")) {
            Instance instance = service.startWithoutListener();
            StartOptions atOneTime =
                    StartOptions.defaults().deadline(Instant.now().plus(ofHours(1)));
            startAll(instance.timers(), "plain-", 4000, atOneTime);
            startAll(instance.timers(), "grouped-", 1000, atOneTime.group("tenant-7"));

            for (TimerQuery query : List.of(ALL, ALL.group("tenant-7"))) {
                String cursor = instance.admin().list(query.limit(700)).next().orElseThrow();
                redis.admin().slowlogReset();

                assertThat(instance.admin().list(query.after(cursor)).entries()).hasSize(100);

                assertThat(fieldsAtOnce(redis, "HMGET", ":records").stream()
                                .mapToInt(fields -> fields)
                                .sum())
                        .as("the schedule and the groups' queues are read side by side").isBetween(100, 400);
            }
        }
    }

    @Test
    void aGroupIsStoppedInScriptsOfAtMost125() {
        try (RedisServer redis = loggingEveryCommand();
                Service service = Service.on(redis)) {
            Instance instance = service.startWithoutListener();
            startAll(instance.timers(), "chat-", 1000, OF_TENANT);
            redis.admin().slowlogReset();

            assertThat(instance.admin().stopGroup("tenant-7")).isEqualTo(1000);

            assertThat(fieldsAtOnce(redis, "HMGET", ":records")).isNotEmpty().allMatch(fields -> fields <= 125);
        }
    }

    @Test
    void aFullRedisCanStillBeSearchedAndEmptied() {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis).with("keep-history=1h", "retry.max-attempts=1")) {
            Instance instance = service.start(event -> {
                throw new IllegalStateException("The database is away");
            });
            SessionTimerAdmin admin = instance.admin();
            startAll(instance.timers(), "waits-", 120, OF_TENANT);
            startAll(instance.timers(), "dies-", 60, OF_TENANT.timeout(ZERO));
            await().until(() -> admin.count(ALL.state(State.DEAD)) == 60);
            redis.admin().configSet("maxmemory", "1");

            assertThat(admin.list(ALL.group("tenant-7").limit(1000)).entries()).hasSize(120);
            assertThat(admin.replayAll("default")).isEqualTo(60);
            await().until(() -> admin.count(ALL.state(State.DEAD)) == 60);
            assertThat(admin.discardAll("default")).isEqualTo(60);
            assertThat(admin.stopGroup("tenant-7")).isEqualTo(120);
            assertThat(admin.history("dies-7"))
                    .extracting(TimerHistoryEntry::action)
                    .containsExactly("started", "dead", "replayed", "dead", "discarded");
            redis.admin().configSet("maxmemory", "0");
            assertThat(service.storedOn(redis).differences()).isEmpty();
        }
    }

    @Test
    void timersThatUseNoneOfItNeverWriteTheIndex() {
        try (RedisServer redis = loggingEveryCommand();
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.start().timers();
            redis.admin().slowlogReset();

            timers.start(
                    "chat", StartOptions.defaults().timeout(ZERO).sequence(1).payload("text"));
            await().until(() -> timers.status("chat").isEmpty());

            assertThat(commandsIn(redis))
                    .noneMatch(words ->
                            words.get(0).matches("ZADD|ZREM") && words.get(1).endsWith(":index"));
        }
    }

    @Test
    void aDamagedIndexIsNamedAndOnceItIsDeletedAStartPutsItsTimerBack() {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis)) {
            Instance instance = service.startWithoutListener();
            String index = service.key("default:index");
            instance.timers().start("chat", OF_TENANT.timeout(ZERO));
            redis.admin().set(index, "something else");

            assertThatThrownBy(() -> instance.admin().list(ALL.group("tenant-7")))
                    .hasMessageContaining(index);

            redis.admin().del(index);
            assertThat(service.start().timers().start("chat", OF_TENANT)).isEqualTo(StartResult.ALREADY_RUNNING);
            service.awaitTimeout("chat");
        }
    }

    @Test
    void aCorruptRecordIsInNoListAndHoldsUpNoStopOfItsGroup() {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis)) {
            Instance instance = service.start();
            startAll(instance.timers(), "chat-", 3, OF_TENANT);
            redis.admin().hset(service.key("default:records"), "chat-0", "nonsense");

            assertThat(instance.admin().list(ALL.group("tenant-7")).entries())
                    .extracting(TimerEntry::sessionId)
                    .containsExactly("chat-1", "chat-2");
            assertThat(instance.admin().stopGroup("tenant-7")).isEqualTo(2);
        }
    }

    private static void startAll(SessionTimerService timers, String prefix, int count, StartOptions options) {
        IntStream.range(0, count)
                .mapToObj(i -> timers.async().start(prefix + i, options).toCompletableFuture())
                .toList()
                .forEach(CompletableFuture::join);
    }

    private static RedisServer loggingEveryCommand() {
        return RedisServer.start("slowlog-log-slower-than 0", "slowlog-max-len 100000");
    }

    private static List<List<String>> commandsIn(RedisServer redis) {
        return redis.admin().slowlogGet(100_000).stream()
                .map(entry -> ((List<?>) ((List<?>) entry).get(3))
                        .stream().map(String::valueOf).toList())
                .toList();
    }

    /** Of a long command the slow log keeps 31 words, and says how many more it had. */
    private static List<Integer> fieldsAtOnce(RedisServer redis, String command, String keyEnding) {
        return commandsIn(redis).stream()
                .filter(words -> words.get(0).equals(command) && words.get(1).endsWith(keyEnding))
                .map(words -> !words.get(words.size() - 1).endsWith("more arguments)")
                        ? words.size() - 2
                        : 29 + Integer.parseInt(words.get(31).replaceAll("\\D", "")))
                .toList();
    }
}
