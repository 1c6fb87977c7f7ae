package io.github.sessiontimer.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisException;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RedisServerTest {

    @RegisterExtension
    static final RedisExtension redis = new RedisExtension();

    @Test
    void theExtensionGivesARunningServer() {
        assertThat(redis.admin().ping()).isEqualTo("PONG");
    }

    @Test
    void aDurableServerKeepsItsDataOverAKill() {
        try (RedisServer server = RedisServer.start(RedisServer.DURABLE)) {
            server.admin().set("key", "value");
            server.restart();
            assertThat(server.admin().get("key")).isEqualTo("value");
        }
    }

    @Test
    void aBadConfigurationFailsWithTheServersOwnWords() {
        assertThatThrownBy(() -> RedisServer.start("no-such-directive 1")).hasMessageContaining("no-such-directive");
    }

    @Test
    void theProxyResetsAConnectionAfterItsRequestRan() {
        try (RedisServer server = RedisServer.start("requirepass secret");
                FaultProxy proxy = FaultProxy.to(server);
                AdminConnection client = new AdminConnection(proxy.uri())) {
            proxy.resetAfterRequest("counter");
            assertThatThrownBy(() -> client.commands().incr("counter")).isInstanceOf(RedisException.class);
            assertThat(server.admin().get("counter")).isEqualTo("1");
        }
    }

    @Test
    void aFrozenServerEndsWhenItsJvmIsKilled() {
        try (JavaProcess owner = JavaProcess.of(Owner.class).start()) {
            long pid = Long.parseLong(owner.awaitLine("pid ").substring("pid ".length()));
            ProcessHandle server = ProcessHandle.of(pid).orElseThrow();
            assertThat(server.info().command()).isPresent();
            owner.kill();
            // A process that nobody has reaped yet counts as alive, but has no command.
            Wait.until("the server ends", () -> server.info().command().isEmpty());
        }
    }

    static final class Owner {
        public static void main(String[] args) throws IOException {
            RedisServer server = RedisServer.start();
            server.freeze();
            System.out.println("pid " + server.pid());
            System.in.read();
        }
    }
}
