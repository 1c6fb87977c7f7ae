package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.failureOf;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.testing.Nutcracker;
import io.github.sessiontimer.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/** twemproxy hangs up on every command that it does not know, such as HELLO, CLIENT, INFO, SUBSCRIBE and WAIT. */
@FaultTest
@EnabledIf("io.github.sessiontimer.testing.Nutcracker#isExpected")
class NutcrackerTest {

    @TempDir
    Path directory;

    @Test
    void timersWorkOverTwoServersAndTheLogSaysWhatIsLost() throws IOException {
        try (RedisServer one = RedisServer.start();
                RedisServer other = RedisServer.start();
                Nutcracker proxy = new Nutcracker(directory, ofSeconds(20), List.of(one, other));
                Service service = Service.at(proxy.properties()).with("shards=8", "spring.data.redis.client-name=a")) {
            service.assertStartsStopsAndFires();

            assertThat(List.of(one, other)).allMatch(server -> server.admin().dbsize() > 0);
            await().untilAsserted(() -> assertThat(Logs.warningsAbout(
                            one.host() + ":" + proxy.properties().get("spring.data.redis.port")))
                    .satisfiesExactlyInAnyOrder(
                            hints -> assertThat(hints).contains("poll-interval", "SUBSCRIBE"),
                            eviction -> assertThat(eviction).contains("evict", "INFO")));
        }
    }

    @Test
    void whatNeedsAnUnsupportedCommandFailsStartUpAndNamesIt() throws IOException {
        try (RedisServer redis = RedisServer.start("notify-keyspace-events Ex");
                Nutcracker proxy = new Nutcracker(directory, ofSeconds(20), List.of(redis));
                Service waiting = Service.at(proxy.properties()).with("min-replicas=1");
                Service listening = Service.at(proxy.properties()).with("timers.idle.key-expiry.prefix=idle:")) {
            assertThat(waiting.startUpFailure().problem()).contains("min-replicas", "closes the connection at WAIT");
            assertThatThrownBy(listening::start).hasStackTraceContaining("closes the connection at SUBSCRIBE");
        }
    }

    @Test
    void aStartThatTheProxyTimedOutIsInDoubtAndDoesNotOutliveItsStop() throws IOException {
        try (RedisServer redis = RedisServer.start();
                Nutcracker proxy = new Nutcracker(directory, ofSeconds(1), List.of(redis));
                Service service = Service.at(proxy.properties()).with("command-timeout=4s")) {
            SessionTimerService timers = service.start().timers();
            retrying(() -> timers.start("loads the script"));

            redis.freeze();
            assertThat(failureOf(() -> timers.start("straggler"))).matches(failure -> failure.mayHaveHappened());
            redis.thaw();

            retrying(() -> timers.stop("straggler"));
            retrying(() -> timers.start("next", Duration.ZERO));
            service.awaitTimeout("next");
            assertThat(retrying(() -> timers.status("straggler"))).isEmpty();
        }
    }
}
