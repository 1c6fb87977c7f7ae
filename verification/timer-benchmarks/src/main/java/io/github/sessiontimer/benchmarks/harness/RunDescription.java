package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.testing.RedisServer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** When, where and over what network a run is made. */
final class RunDescription {

    private RunDescription() {}

    static String of(RunSettings settings) {
        try (RedisServer redis = RedisServer.start();
                DelayProxy proxy = new DelayProxy(redis.port(), settings.delay())) {
            RedisProbe probe = new RedisProbe(redis);
            return String.format(
                    Locale.ROOT,
                    "%s on %d cores (%s, %s), Redis %s, Java %s%s%s. A PING takes %.2f ms over the network, which is set to"
                            + " %s ms each way, and %.2f ms on loopback",
                    Instant.now().truncatedTo(ChronoUnit.SECONDS),
                    Runtime.getRuntime().availableProcessors(),
                    System.getProperty("os.name"),
                    System.getProperty("os.arch"),
                    redis.info("redis_version"),
                    System.getProperty("java.version"),
                    settings.jvmFlags().isEmpty() ? "" : " with " + String.join(" ", settings.jvmFlags()),
                    settings.flightRecorder() ? ", under Flight Recorder" : "",
                    probe.medianRoundTripMillis(proxy.port()),
                    settings.delay().toNanos() / 1e6,
                    probe.medianRoundTripMillis(redis.port()));
        }
    }
}
