package io.github.sessiontimer.benchmarks.harness;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.testing.RedisServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class DelayProxyTest {

    @Test
    void aRoundTripTakesTheDelayTwice() {
        try (RedisServer redis = RedisServer.start();
                DelayProxy proxy = new DelayProxy(redis.port(), Duration.ofMillis(1))) {
            assertThat(new RedisProbe(redis).medianRoundTripMillis(proxy.port()))
                    .isGreaterThanOrEqualTo(2);
        }
    }

    /** One at a time, these commands would take 400 s. */
    @Test
    @Timeout(60)
    void pipelinedCommandsTravelTogetherAndKeepTheirOrder() throws IOException {
        try (RedisServer redis = RedisServer.start();
                DelayProxy proxy = new DelayProxy(redis.port(), Duration.ofMillis(200));
                Socket socket = new Socket(redis.host(), proxy.port())) {
            socket.setTcpNoDelay(true);
            for (int i = 0; i < 1000; i++) {
                socket.getOutputStream().write("INCR n\r\n".getBytes(US_ASCII));
                LockSupport.parkNanos(100_000);
            }

            var replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
            assertThat(replies.lines().limit(1000))
                    .containsExactlyElementsOf(IntStream.rangeClosed(1, 1000)
                            .mapToObj(n -> ":" + n)
                            .toList());
        }
    }

    @Test
    void theLastReplyArrivesBeforeTheConnectionEnds() throws IOException {
        try (RedisServer redis = RedisServer.start();
                DelayProxy proxy = new DelayProxy(redis.port(), Duration.ofMillis(1));
                Socket socket = new Socket(redis.host(), proxy.port())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write("QUIT\r\n".getBytes(US_ASCII));

            assertThat(socket.getInputStream().readAllBytes())
                    .asString(US_ASCII)
                    .isEqualTo("+OK\r\n");
        }
    }
}
