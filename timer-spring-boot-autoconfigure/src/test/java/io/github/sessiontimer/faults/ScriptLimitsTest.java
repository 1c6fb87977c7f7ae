package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@FaultTest
@Tag("store")
class ScriptLimitsTest {

    /** The slow log keeps 31 words of a long command, and then says how many more there were. */
    private static final Pattern MORE_ARGUMENTS = Pattern.compile("\\((\\d+) more arguments\\)");

    @Test
    void noCommandGrowsWithTheBacklog() {
        int backlog = 10_000; // More than Lua's unpack can take.
        try (RedisServer redis = RedisServer.start("slowlog-log-slower-than 0", "slowlog-max-len 1000000");
                Service service = Service.on(redis).with("batch-size=" + backlog)) {
            SessionTimerService timers = service.startWithoutListener().timers();
            redis.freeze();
            List<CompletableFuture<StartResult>> starts = IntStream.range(0, backlog)
                    .mapToObj(i ->
                            timers.async().start("chat-" + i, Duration.ZERO).toCompletableFuture())
                    .toList();
            redis.thaw();
            assertThat(starts).map(CompletableFuture::join).containsOnly(StartResult.STARTED);

            service.start();

            await().until(() -> service.sessionsHeard().size() == backlog);
            assertThat(MORE_ARGUMENTS
                            .matcher(redis.admin().slowlogGet(1_000_000).toString())
                            .results())
                    .map(more -> 31 + Integer.parseInt(more.group(1)))
                    .isNotEmpty()
                    .allMatch(words -> words <= 1_020);
        }
    }

    @Test
    void deadlinesAndSequenceNumbersKeepEveryDigit() {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.start().timers();
            Instant deadline = Instant.now()
                    .plus(ofHours(1))
                    .truncatedTo(ChronoUnit.SECONDS)
                    .plusNanos(123_457_000);
            StartOptions options = StartOptions.defaults().deadline(deadline);

            timers.start("plain", options);
            timers.start("numbered", options.sequence(Long.MAX_VALUE - 1));

            assertThat(timers.status("plain").orElseThrow().dueAt()).isEqualTo(deadline);
            assertThat(timers.status("numbered").orElseThrow().dueAt()).isEqualTo(deadline);
            assertThat(timers.stop("numbered", Long.MAX_VALUE - 2)).isEqualTo(StopResult.STALE);
            assertThat(timers.stop("numbered", Long.MAX_VALUE)).isEqualTo(StopResult.STOPPED);
        }
    }
}
