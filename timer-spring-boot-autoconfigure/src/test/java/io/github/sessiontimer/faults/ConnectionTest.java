package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.testing.Ports;
import io.github.sessiontimer.testing.RedisServer;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@FaultTest
@Tag("store")
class ConnectionTest {

    @Test
    void aPasswordAndADatabaseNumberAreUsed() {
        try (RedisServer redis = RedisServer.start("requirepass secret");
                Service service = Service.on(redis).with("spring.data.redis.database=5")) {
            assertDeliversByHint(service);

            assertThat(redis.info("db5")).startsWith("keys=");
            assertThat(redis.info("db0")).isEmpty();
        }
    }

    /** Passwords get rotated, so this is an outage and no reason to refuse the start. */
    @Test
    void aWrongPasswordIsNamedButNotShownAndWorksOnceRedisTakesIt() {
        try (RedisServer redis = RedisServer.start("requirepass secret");
                Service service = Service.on(redis).with("spring.data.redis.password=rotated", "command-timeout=1s")) {
            SessionTimerService timers = service.start().timers();
            await().untilAsserted(() -> assertThatThrownBy(() -> timers.start("chat"))
                    .isInstanceOf(TimerStoreUnavailableException.class)
                    .hasMessageContaining("WRONGPASS"));
            assertThat(Logs.warningsAbout(redis)).isNotEmpty().noneMatch(text -> text.contains("rotated"));

            redis.call("ACL", "SETUSER", "default", ">rotated");

            retrying(() -> timers.start("chat", Duration.ZERO));
            service.awaitTimeout("chat");
        }
    }

    @Test
    void mutualTlsComesFromTheHostsBundleAndAnUntrustedServerIsRefused(@TempDir Path directory) throws Exception {
        Certificate certificate = Certificate.create(directory);
        int port = Ports.free();
        try (RedisServer redis = RedisServer.start(
                        "tls-port " + port,
                        "tls-cert-file \"" + certificate.file() + "\"",
                        "tls-key-file \"" + certificate.keyFile() + "\"",
                        "tls-ca-cert-file \"" + certificate.file() + "\"");
                Service trusting = Service.on(redis).with("spring.data.redis.port=" + port);
                Service wary = Service.on(redis).with("spring.data.redis.port=" + port)) {
            assertDeliversByHint(trusting.with(
                    "spring.data.redis.ssl.bundle=redis",
                    "spring.ssl.bundle.pem.redis.truststore.certificate=file:" + certificate.file(),
                    "spring.ssl.bundle.pem.redis.keystore.certificate=file:" + certificate.file(),
                    "spring.ssl.bundle.pem.redis.keystore.private-key=file:" + certificate.keyFile()));

            SessionTimerService timers = wary.with("spring.data.redis.ssl.enabled=true", "command-timeout=1s")
                    .startWithoutListener()
                    .timers();
            await().untilAsserted(() -> assertThatThrownBy(() -> timers.start("chat"))
                    .isInstanceOf(TimerStoreUnavailableException.class)
                    .hasMessageContaining("certification path"));
        }
    }

    /** With a minute between routine polls, only a working subscription gets the timeout here in time. */
    private static void assertDeliversByHint(Service service) {
        service.with("poll-interval=1m").start().timers().start("chat", ofMillis(200));
        service.awaitTimeout("chat");
    }
}
