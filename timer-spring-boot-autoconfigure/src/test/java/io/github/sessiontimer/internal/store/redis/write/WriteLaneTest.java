package io.github.sessiontimer.internal.store.redis.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.autoconfigure.Runners;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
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
