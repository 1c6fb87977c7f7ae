package io.github.sessiontimer.internal.store.redis.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.autoconfigure.Runners;
import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.marks.Mark;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisExtension;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class WriteLaneTest {

    private final AtomicInteger succeeded = new AtomicInteger();
    private final AtomicInteger inDoubt = new AtomicInteger();

    @Test
    void aStallUnderSteadyCallsEndsWithoutRedisRefusingBatchAfterBatchAsTooOld() {
        try (RedisServer redis = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(redis)) {
            Runners.onRedis("spring.data.redis.host=" + redis.host(), "spring.data.redis.port=" + proxy.port())
                    .withPropertyValues("session-timer.command-timeout=2s")
                    .run(context -> {
                        SessionTimerService timers = context.getBean(SessionTimerService.class);
                        await().atMost(Duration.ofSeconds(60))
                                .ignoreExceptions()
                                .until(() -> timers.start("a") != null);

                        proxy.silenceConnections();
                        callUntilThousandsSucceed(timers);

                        assertThat(succeeded).hasValueGreaterThanOrEqualTo(5_000);
                        assertThat(inDoubt).as("no more than one batch").hasValueBetween(1, 500);
                    });
        }
    }

    @Test
    void aBatchThatCannotBeSentFailsAndLeavesItsLaneWorking() {
        TimerDefinition declared = Definitions.timer("declared", "");
        RedisStoreSettings settings =
                new RedisStoreSettings(UUID.randomUUID().toString(), 1, Duration.ofMinutes(5), 0, List.of(declared));
        try (RedisTimerStore store =
                new RedisTimerStore(RedisEndpoint.of(RedisExtension.shared().uri()), settings)) {
            // The mark lacks its name, so building the script call throws.
            Change unsendable = Change.of("a", List.of(new Command.Stop(declared, OptionalLong.empty())))
                    .marked(Mark.inSeries("ledger", null, 1, 0));

            assertThat(store.apply(unsendable))
                    .failsWithin(Duration.ofSeconds(45))
                    .withThrowableThat()
                    .withCauseInstanceOf(SessionTimerException.class);

            assertThat(store.apply("a", new Command.Stop(declared, OptionalLong.empty())))
                    .succeedsWithin(Duration.ofSeconds(45))
                    .isEqualTo(StopResult.NOT_FOUND);
        }
    }

    private void callUntilThousandsSucceed(SessionTimerService timers) {
        long giveUpAt = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        for (int i = 0; succeeded.get() < 5_000 && System.nanoTime() - giveUpAt < 0; i++) {
            var unused = timers.async().start("s" + i).whenComplete((result, failure) -> {
                Throwable cause = failure == null ? null : Failures.unwrap(failure);
                if (cause == null) {
                    succeeded.incrementAndGet();
                } else if (cause instanceof TimerStoreUnavailableException e && e.mayHaveHappened()) {
                    inDoubt.incrementAndGet();
                }
            });
            LockSupport.parkNanos(200_000);
        }
    }
}
