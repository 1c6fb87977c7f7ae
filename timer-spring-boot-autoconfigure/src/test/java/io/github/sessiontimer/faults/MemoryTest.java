package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@FaultTest
@Tag("store")
class MemoryTest {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFullRedisRefusesStartsWhileStopsAndDeliveryGoOn(boolean batchBeginsWithAStop) {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis).with("retry.backoff=10ms")) {
            Instance instance = service.start(event -> {
                assertThat(event.isCurrent()).isTrue();
                assertThat(event.sessionId().equals("retried") && event.attempt() == 1)
                        .isFalse();
            });
            SessionTimerService timers = instance.timers();
            instance.admin().suspendDelivery("default");
            timers.start("plain", Duration.ZERO);
            timers.start(
                    "retried", StartOptions.defaults().timeout(Duration.ZERO).payload("text"));
            IntStream.range(0, 100).forEach(i -> timers.start("old-" + i));

            redis.admin().configSet("maxmemory", "1");
            redis.admin().scriptFlush();

            // Calls that are made together share batches, where a stop's removal must not let a start in.
            List<CompletableFuture<StopResult>> stops = new ArrayList<>();
            List<CompletableFuture<StartResult>> starts = new ArrayList<>();
            redis.freeze();
            if (batchBeginsWithAStop) {
                var unused = timers.async().stop("leaves alone");
            }
            for (int i = 0; i < 100; i++) {
                stops.add(timers.async().stop("old-" + i).toCompletableFuture());
                starts.add(timers.async().start("new-" + i).toCompletableFuture());
            }
            redis.thaw();
            assertThat(stops).map(CompletableFuture::join).containsOnly(StopResult.STOPPED);
            assertThat(starts)
                    .allSatisfy(start -> assertThatThrownBy(start::join)
                            .cause()
                            .isInstanceOf(TimerStoreUnavailableException.class)
                            .hasMessageContaining("maxmemory"));

            instance.admin().resumeDelivery("default");
            await().until(() ->
                    timers.status("plain").isEmpty() && timers.status("retried").isEmpty());
            assertThat(service.heard("plain")).hasSize(1);
            assertThat(service.heard("retried")).hasSize(2);
            assertThat(service.start().timers().count())
                    .as("an instance that starts now")
                    .isZero();

            redis.admin().configSet("maxmemory", "0");
            assertThat(timers.start("new-0")).isEqualTo(StartResult.STARTED);
        }
    }

    @Test
    void aPolicyThatCanEvictTimersGetsOneWarning() {
        try (RedisServer redis = RedisServer.start("maxmemory 100mb", "maxmemory-policy allkeys-lru");
                Service service = Service.on(redis).with("shards=4")) {
            service.start().timers().start("chat", Duration.ZERO);
            service.awaitTimeout("chat");

            assertThat(Logs.warningsAbout(redis)).singleElement().asString().contains("allkeys-lru", "noeviction");
        }
    }

    @Test
    void aVolatilePolicyEvictsNoTimerAndGetsNoWarning() {
        try (RedisServer redis = RedisServer.start("maxmemory-policy volatile-lru");
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.start().timers();
            timers.start("chat", StartOptions.defaults().payload("text").sequence(1));
            timers.stop("remembered", 1);
            long keys = redis.admin().dbsize();
            redis.admin().setex("cached", 1000, "value");

            redis.admin().configSet("maxmemory", "1");

            await().until(() -> redis.admin().exists("cached") == 0);
            assertThat(redis.admin().dbsize()).isEqualTo(keys);
            assertThat(timers.status("chat")).isPresent();
            assertThat(Logs.warningsAbout(redis)).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"100000, 0", "256, 262000"})
    void callsPastTheBacklogsLimitFailAtOnce(int calls, int payloadBytes) {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis).with("command-timeout=2m")) {
            SessionTimerService timers = service.startWithoutListener().timers();
            StartOptions options = payloadBytes == 0
                    ? StartOptions.defaults()
                    : StartOptions.defaults().payload(new byte[payloadBytes]);
            redis.freeze();

            CompletionStage<StartResult> last = null;
            for (int i = 0; i < calls; i++) {
                last = timers.async().start("chat", options);
            }
            assertThatThrownBy(() -> timers.start("chat", options))
                    .isInstanceOf(TimerStoreUnavailableException.class)
                    .hasMessageContaining("Too many calls");

            redis.thaw();
            assertThat(last).succeedsWithin(ofSeconds(90)).isEqualTo(StartResult.ALREADY_RUNNING);
            assertThat(timers.start("next", options)).isEqualTo(StartResult.STARTED);
        }
    }
}
