package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@FaultTest
class InstanceFaultTest {

    @AutoClose
    private static RedisServer redis;

    @BeforeAll
    static void startRedis() {
        redis = RedisServer.start();
    }

    @Test
    void anInstanceKilledInsideItsHandlerLeavesTheTimeoutToAnother() {
        try (Service service = Service.on(redis).with("lease=3s")) {
            JavaProcess victim = service.startProcess();
            victim.send("start slow 0");
            String eventId = InstanceProcess.awaitHandler(victim, "slow");
            SessionTimerService survivor = service.with("lease=1m").start().timers();

            victim.kill();

            assertThat(service.awaitTimeout("slow"))
                    .returns(eventId, Service.Heard::eventId)
                    .returns(2, Service.Heard::attempt);
            await().until(() -> survivor.status("slow").isEmpty());
            assertThat(service.heard("slow")).hasSize(1);
        }
    }

    @Test
    void anInstanceThatThawsAfterItsLeaseLeavesTheNextDeliveryAlone() {
        CountDownLatch finish = new CountDownLatch(1);
        try (Service service = Service.on(redis)) {
            JavaProcess frozen =
                    service.with("lease=1s", "workers=1", "shutdown-timeout=1m").startProcess();
            frozen.send("start slow 0");
            String eventId = InstanceProcess.awaitHandler(frozen, "slow");
            frozen.freeze();
            SessionTimerService other = service.with("lease=1m", "shutdown-timeout=1s")
                    .start(event -> finish.await())
                    .timers();
            assertThat(service.awaitTimeout("slow").eventId()).isEqualTo(eventId);

            frozen.thaw();
            frozen.send("finish");
            assertThat(frozen.awaitLine("current ")).isEqualTo("current false");
            frozen.terminate();
            frozen.awaitExit(); // By now it has sent its late acknowledgement.

            assertThat(other.status("slow").orElseThrow().state()).isEqualTo(TimerStatus.State.FIRING);
            finish.countDown();
            await().until(() -> other.status("slow").isEmpty());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-5, 5})
    void aClockThatIsHoursOffChangesNothing(int hours) throws Exception {
        Map<String, String> shifted = ShiftedClock.environment(hours);
        try (Service service = Service.on(redis)) {
            JavaProcess process =
                    service.startProcess(JavaProcess.of(InstanceProcess.class).environment(shifted));
            Instant itsTime = Instant.parse(process.awaitLine("ready at ").substring("ready at ".length()));
            assertThat(Duration.between(Instant.now().plus(ofHours(hours)), itsTime)
                            .abs())
                    .isLessThan(ofMinutes(5));

            Instant before = Instant.now();
            process.send("start later 3600000");
            process.send("start soon 1000");
            InstanceProcess.awaitHandler(process, "soon");

            assertThat(Instant.now()).isAfterOrEqualTo(before.plusSeconds(1));
            assertThat(service.startWithoutListener()
                            .timers()
                            .status("later")
                            .orElseThrow()
                            .dueAt())
                    .isBetween(before.plus(ofHours(1)), Instant.now().plus(ofHours(1)));
        }
    }

    @Test
    void sigtermLetsALongHandlerFinishAndKeepsItsLease() {
        try (Service service = Service.on(redis).with("lease=3s", "shutdown-timeout=1m")) {
            JavaProcess leaving = service.startProcess();
            leaving.send("start slow 0");
            InstanceProcess.awaitHandler(leaving, "slow");
            SessionTimerService staying = service.start().timers();

            leaving.terminate();
            leaving.awaitLine("closing");
            staying.start("after-the-lease", ofSeconds(4));
            service.awaitTimeout("after-the-lease");
            leaving.send("finish");
            leaving.awaitExit();

            assertThat(leaving.lines()).contains("current true");
            assertThat(staying.status("slow")).isEmpty();
            assertThat(service.heard("slow")).isEmpty();
        }
    }

    /** The lease is ten minutes, so whatever reaches the second instance was handed back. */
    @Test
    void shutdownHandsBackWhatHasNotBegunAndWhatOutlastsTheGrace() {
        try (Service service = Service.on(redis).with("lease=10m", "workers=1", "retry.max-attempts=1")) {
            Instance leaving = service.start(event -> {
                if (event.sessionId().equals("slow")) {
                    new CountDownLatch(1).await();
                }
            });
            SessionTimerService timers = leaving.timers();
            // Quick handlers make the instance claim whole batches.
            IntStream.range(0, 200).forEach(i -> timers.start("quick-" + i, Duration.ZERO));
            await().until(() -> service.sessionsHeard().size() == 200);
            leaving.admin().suspendDelivery("default");
            timers.start("slow", Duration.ZERO);
            IntStream.range(0, 50).forEach(i -> timers.start("behind-" + i, Duration.ZERO));
            leaving.admin().resumeDelivery("default");
            service.awaitTimeout("slow");

            leaving.close();
            service.start();

            await().until(() -> service.heard("slow").size() == 2);
            assertThat(service.heard("slow"))
                    .map(Service.Heard::eventId)
                    .containsOnly(service.awaitTimeout("slow").eventId());
            IntStream.range(0, 50)
                    .forEach(i -> assertThat(service.awaitTimeout("behind-" + i).attempt())
                            .isOne());
        }
    }

    @Test
    void shutdownDoesNotWaitForARedisThatIsSilent() {
        CountDownLatch finish = new CountDownLatch(1);
        try (FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=1m")) {
            Instance instance = service.start(event -> finish.await());
            // The start has its reply before the silence, as a close does wait for a call that is in doubt.
            instance.timers().start("chat", Duration.ZERO);
            service.awaitTimeout("chat");
            proxy.goSilent();
            finish.countDown();

            long before = System.nanoTime();
            instance.close();

            assertThat(Duration.ofNanos(System.nanoTime() - before)).isLessThan(ofSeconds(30));
        }
    }
}
