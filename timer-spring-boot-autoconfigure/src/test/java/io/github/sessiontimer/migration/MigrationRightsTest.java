package io.github.sessiontimer.migration;

import static io.github.sessiontimer.migration.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.migration.Instance.Events;
import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.RedisURI;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("store")
class MigrationRightsTest {

    @Test
    void theDocumentedRightsAreEnoughForBothMigrations() throws IOException {
        Events events = new Events();
        try (RedisServer server = RedisServer.start()) {
            Pattern.compile("ACL (SETUSER timers [^`\n]+)")
                    .matcher(Files.readString(Path.of("../docs/redis.md")))
                    .results()
                    .forEach(line -> server.call(
                            "ACL", (Object[]) line.group(1).replace("\\|", "|").split(" ", -1)));
            RedisURI user = RedisURI.builder(server.uri())
                    .withAuthentication("timers", "change-me")
                    .build();

            try (Instance instance = new Instance(
                    user,
                    events,
                    "timers.idle.adopt-from=chat_timeouts",
                    "timers.order.key-expiry.prefix=order:",
                    "timers.order.key-expiry.configure-redis=true")) {
                instance.timer("idle").start("kept");
                server.admin().del("chat_timeouts");
                server.admin().zadd("chat_timeouts", (double) System.currentTimeMillis(), "adopted");
                KeyExpiryTest.expire(server.admin(), "order:expired");

                eventually(() -> assertThat(events.sessions()).containsExactlyInAnyOrder("adopted", "expired"));
            }
            // Lettuce tells Redis its name and version, and goes on if that is denied.
            assertThat(server.admin().aclLog())
                    .allMatch(denial -> denial.get("object").toString().startsWith("client"));
        }
    }
}
