package io.github.sessiontimer.internal.store.redis.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.testing.RedisExtension;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("store")
class ScriptTest {

    private static final Script DOUBLE = Script.load("example-lua", "double");

    @AutoClose
    private final RedisTimerStore store = new RedisTimerStore(
            RedisEndpoint.of(RedisExtension.shared().uri()),
            new RedisStoreSettings("scripts", 1, ofSeconds(30), 0, List.of()));

    private Reply run(String argument) {
        return store.access()
                .run(DOUBLE, List.of("key"), List.of(argument.getBytes(UTF_8)))
                .join();
    }

    @Test
    void aCommandUsesTheModulesThatItIncludes() {
        assertThat(run("21").number(0)).isEqualTo(42);
    }

    @Test
    void anErrorInAModuleNamesItsFileAndLine() {
        assertThatThrownBy(() -> run("no number")).hasMessageContaining("(lib/numbers.lua:3)");
    }
}
