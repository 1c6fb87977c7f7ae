package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.testing.CommandProxy;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.Nutcracker;
import io.github.sessiontimer.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an application sees of a move that meets trouble. */
@FaultTest
class MoveTest {

    private final RedisServer redis = RedisServer.start("appendonly yes");
    private final Service service = Service.on(redis).with("poll-interval=100ms");
    private final Format1Data old = new Format1Data(redis, service.namespace);

    @AfterEach
    void close() {
        service.close();
        redis.close();
    }

    @Test
    void threeInstancesThatStartTogetherDeliverEachTimeoutOnce() {
        old.run("default", "for n = 1, 3000 do put('due' .. n, 'due', now - n) end");
        List<Service> services =
                Stream.generate(() -> sameAs(redis.properties())).limit(3).toList();
        try {
            services.stream()
                    .map(each -> CompletableFuture.runAsync(each::start, task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
            await().until(() -> redis.admin().zcard(old.key("of-1:default:schedule")) == 1);
        } finally {
            services.forEach(Service::close);
        }
        assertThat(services.stream()
                        .flatMap(each -> each.sessionsHeard().stream().flatMap(id -> each.heard(id).stream())))
                .extracting(Service.Heard::sessionId)
                .hasSize(3000)
                .doesNotHaveDuplicates();
    }

    @Test
    void timersThatThisServiceDoesNotDeclareMoveToo() {
        old.inEveryState("other").plain("default", 1);
        service.start().close();
        assertThat(redis.admin().hexists(old.key("of-1:other:history"), "")).isTrue();
        assertThat(Logs.warningsAbout(service.namespace + "' also has the timers"))
                .singleElement()
                .asString()
                .contains("[other]", "stored-as");

        Instance owner = service.with("timers.other.keep-history=1h").start();
        SessionTimer other = owner.timers().timer("other");
        assertThat(Stream.of("in a run", "firing", "retrying", "dead", "paused", "large", "queued"))
                .map(id -> other.status(id).orElseThrow().state())
                .containsExactly(
                        State.FIRING,
                        State.FIRING,
                        State.RETRYING,
                        State.DEAD,
                        State.PAUSED,
                        State.PENDING,
                        State.PENDING);
        assertThat(owner.admin().history("paused"))
                .extracting(TimerHistoryEntry::action)
                .containsExactly("paused");
        assertThat(redis.admin().hgetall(old.key("of-1:adopted:marks"))).containsEntry("other firing", "3");
        assertThat(redis.admin().hgetall(old.key("of-1:expired:marks"))).containsEntry("other expired beacon", "4");
        assertThat(redis.admin().zscore(old.key("of-1:outbox:mark-ends"), "1 2"))
                .isEqualTo(8e15 + 1);
    }

    @Test
    void aTimerThatTheApplicationHasDroppedIsStillItsOwnInEveryNewShard() {
        List<String> ids = IntStream.range(0, 20).mapToObj(n -> "chat" + n).toList();
        try (Service earlier = sameAs(redis.properties()).with("timers.dropped.timeout=1h")) {
            ids.forEach(earlier.start().timers().timer("dropped")::start);
        }

        SessionTimerAdmin admin =
                service.with("shards=3", "previous-shards=1").start().admin();

        assertThat(ids).allMatch(admin::erase);
    }

    @Test
    void aDamagedRecordBecomesADeadLetterAndWhatIsUnknownIsNamedAndLeftAlone() {
        old.plain("default", 3).run("default", """
                put('garbled', 'due', now, 'oops', 'kept')
                put('mistyped', nil, nil, { state = 'pending', due = 'soon' })
                put('missing', 'leases', now)
                put('\\255novel', nil, nil, 'value')
                """);
        redis.admin().set(old.key("default:novel"), "text");

        Instance instance = service.start();

        assertThat(instance.timers().count()).isEqualTo(3);
        assertThat(instance.admin().deadLetters("default", 0))
                .extracting(
                        DeadLetter::sessionId,
                        letter -> letter.error().substring(0, 29),
                        letter -> letter.payload().isPresent())
                .containsExactlyInAnyOrder(
                        tuple("garbled", "The stored record is corrupt.", true),
                        tuple("mistyped", "The stored record is corrupt.", false),
                        tuple("missing", "The stored record is missing.", false));
        assertThat(redis.admin().get(old.key("default:novel"))).isEqualTo("text");
        assertThat(redis.admin().hvals(old.key("default:records"))).containsExactly("value");
        assertThat(Logs.warningsAbout(old.key("default:novel")))
                .singleElement()
                .asString()
                .contains(old.key("default:records"));
    }

    @Test
    void aKeyOfTheWrongTypeOrOneLeftByAnEarlierMoveIsNamedBeforeAnythingChanges() {
        old.plain("default", 3);
        redis.admin().hset(old.key("odd:due"), "a", "b");
        assertRefusedWithoutAChange(service, old.key("odd:due") + " holds a hash", "Rename or delete it");

        redis.admin().del(old.key("odd:due"));
        redis.admin().zadd(old.key("of-1:default:schedule"), 1, "stopped since");
        assertRefusedWithoutAChange(service, "an earlier move has left keys", ":of-1:");
    }

    @Test
    void anotherNumberOfShardsNeedsPreviousShards() {
        old.plain("default", 3);
        assertRefusedWithoutAChange(service.with("shards=4"), "stored in 1 shards", "previous-shards to 1");
        assertRefusedWithoutAChange(service.with("previous-shards=2"), "stored in 1 shards", "previous-shards to 1");

        redis.admin().hset(old.key("meta"), "layout", "2/8 from 1/1");
        assertRefusedWithoutAChange(service, "being moved to 8 shards", "Set it to 8");
        assertThat(service.with("shards=8").start().timers().count()).isEqualTo(3);
    }

    @Test
    void aUserWithoutScanIsToldWhatToGrant() {
        old.plain("default", 3);
        redis.call("ACL", "SETUSER", "timers", "on", ">secret", "~*", "&*", "+@all", "-scan", "-hscan");
        service.with("spring.data.redis.username=timers", "spring.data.redis.password=secret");
        assertRefusedWithoutAChange(service, "SCAN, HSCAN", "Grant +scan +hscan");

        redis.call("ACL", "SETUSER", "timers", "+scan", "+hscan");
        assertThat(service.start().timers().count()).isEqualTo(3);
    }

    @Test
    void aFullRedisLosesNothingAndSaysSo() {
        old.plain("default", 5000);
        redis.admin().configSet("maxmemory", "1");
        assertRefusedWithoutAChange(service, "too little room. Nothing is lost or changed", "maxmemory");

        redis.admin().configSet("maxmemory", "0");
        try (CommandProxy proxy = inTheMiddle(() -> redis.admin().configSet("maxmemory", "1"));
                Service filling = sameAs(proxy.properties())) {
            assertThat(filling.startUpFailure().problem())
                    .contains("too little room", "Nothing is lost, and the move goes on");
        }
        assertThat(redis.admin().zcard(old.key("default:due"))).isBetween(2L, 4000L);

        redis.admin().configSet("maxmemory", "0");
        assertThat(service.start().timers().count()).isEqualTo(5000);
    }

    @Test
    void aRedisThatCrashesInTheMiddleLosesNothing() {
        old.plain("default", 5000);
        try (CommandProxy proxy = inTheMiddle(redis::kill);
                Service crashing = sameAs(proxy.properties())) {
            SessionTimerService timers = crashing.start().timers();
            redis.restart();
            assertThat(retrying(timers::count)).isEqualTo(5000);
        }
        assertThat(redis.admin().exists(old.key("default:due"))).isZero();
    }

    @Test
    void aRedisThatIsAwayAtStartUpIsMovedBeforeTheFirstCall() {
        old.plain("default", 3);
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service late = sameAs(proxy.properties())) {
            proxy.refuseConnections();
            SessionTimerService timers = late.start().timers();
            proxy.heal();
            assertThat(retrying(() -> timers.stop("plain2"))).isEqualTo(StopResult.STOPPED);
        }
    }

    @Test
    void anInstanceAtWorkHoldsTheMoveUpAndWorksOnEvenIfItHasNoListenerAndNothingToDo() {
        SessionTimerService running = service.startWithoutListener().timers();
        running.start("chat");

        // The move takes a silence of its own poll interval and two seconds for the end, which a stall must not reach.
        assertRefusedWithoutAChange(
                service.with("shards=2", "previous-shards=1", "poll-interval=4s"),
                "still at work",
                "Stop every old instance");

        assertThat(running.stop("chat")).isEqualTo(StopResult.STOPPED);
    }

    @Test
    void anInstanceThatWasCutOffDuringTheMoveFailsAndChangesNothing() {
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service unseen = sameAs(proxy.properties())) {
            SessionTimerService cutOff = unseen.start().timers();
            cutOff.start("chat");
            proxy.refuseConnections();
            proxy.resetConnections();
            SessionTimerService moved =
                    service.with("shards=2", "previous-shards=1").start().timers();
            proxy.heal();

            await().untilAsserted(() ->
                    assertThatThrownBy(() -> cutOff.stop("chat")).hasMessageContaining("stored in 2 shards"));
            assertThat(moved.status("chat")).isPresent();
            assertThat(redis.admin().keys("*:of-1:*")).isEmpty();
        }
    }

    @Test
    void timersMoveBehindAProxyThatHasNoScan(@TempDir Path directory) throws IOException {
        assumeTrue(Nutcracker.isExpected());
        try (RedisServer other = RedisServer.start();
                Nutcracker proxy = new Nutcracker(directory, ofSeconds(20), List.of(redis, other));
                Service proxied = sameAs(proxy.properties())) {
            try (Instance before = proxied.with("shards=8").start()) {
                IntStream.range(0, 100).forEach(n -> before.timers().start("chat" + n));
            }
            assertThat(proxied.with("shards=5", "previous-shards=8")
                            .start()
                            .timers()
                            .count())
                    .isEqualTo(100);
            assertThat(List.of(redis, other))
                    .allMatch(server -> server.admin().keys("*:of-8:*").isEmpty());
        }
    }

    private Service sameAs(Map<String, String> redisProperties) {
        return Service.at(redisProperties).with("namespace=" + service.namespace, "poll-interval=100ms");
    }

    /** Has the fault happen once, when a part of 5,000 plain timers has moved. */
    private CommandProxy inTheMiddle(Runnable fault) {
        AtomicBoolean happened = new AtomicBoolean();
        return new CommandProxy(redis.uri(), command -> {
            if (command.get(command.size() - 1).contains("plain2500") && !happened.getAndSet(true)) {
                fault.run();
            }
            return command;
        });
    }

    private void assertRefusedWithoutAChange(Service refused, String problem, String fix) {
        Set<String> before = RedisContents.of(redis).lines();
        Service.Analysis analysis = refused.startUpFailure();
        assertThat(analysis.problem()).contains(problem);
        assertThat(analysis.fix()).contains(fix);
        assertThat(RedisContents.of(redis).lines()).isEqualTo(before);
    }
}
