package io.github.sessiontimer.faults;

import static io.github.sessiontimer.internal.config.Definitions.timer;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.move.MoveSettings;
import io.github.sessiontimer.internal.move.Mover;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.testing.CommandProxy;
import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.RedisURI;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However a move is interrupted or overtaken, it ends in the same data. */
@FaultTest
class MoveStepsTest {

    private static final String META = "session-timer:chat:{0-552}:meta";

    @ParameterizedTest
    @CsvSource({"false, 1, 1", "false, 1, 3", "true, 3, 2"})
    void aMoveThatIsKilledAfterAnyStepIsFinishedByTheNext(boolean fromFormat2, int from, int to) {
        try (RedisServer redis = filled()) {
            if (fromFormat2) {
                move(redis.uri(), 1, from);
            }
            Map<Set<String>, RedisContents> states = new LinkedHashMap<>();
            try (CommandProxy proxy = new CommandProxy(redis.uri(), command -> {
                synchronized (states) {
                    RedisContents contents = RedisContents.of(redis);
                    states.putIfAbsent(contents.lines(), contents);
                }
                return command;
            })) {
                move(proxy.uri(), from, to);
            }
            Set<String> whole = RedisContents.of(redis).lines();
            assertThat(whole).allMatch(line -> line.contains("}:of-" + to + ":") || line.contains("}:meta "));
            assertThat(states).hasSizeGreaterThan(15);

            for (RedisContents killed : states.values()) {
                killed.restoreTo(redis);
                // Saves the wait for the end of the dead instance's turn.
                redis.admin().hdel(META, "mover");
                move(redis.uri(), from, to);
                assertThat(RedisContents.of(redis).lines()).isEqualTo(whole);
            }
        }
    }

    @Test
    void threeMoversThatAllThinkItTheirTurnDoNoHarm() {
        try (RedisServer redis = filled();
                CommandProxy proxy = new CommandProxy(redis.uri(), command -> {
                    redis.admin().hdel(META, "mover");
                    return command;
                })) {
            new Format1Data(redis, "chat").plain("default", 5000);
            RedisContents before = RedisContents.of(redis);
            move(redis.uri(), 1, 4);
            Set<String> whole = RedisContents.of(redis).lines();
            before.restoreTo(redis);

            Stream.generate(() ->
                            CompletableFuture.runAsync(() -> move(proxy.uri(), 1, 4), task -> new Thread(task).start()))
                    .limit(3)
                    .toList()
                    .forEach(CompletableFuture::join);

            assertThat(RedisContents.of(redis).lines()).isEqualTo(whole);
        }
    }

    @Test
    void aStepThatArrivesAfterTheMoveChangesNothing() throws IOException {
        List<List<String>> sent = new CopyOnWriteArrayList<>();
        try (RedisServer redis = filled();
                CommandProxy proxy = new CommandProxy(redis.uri(), command -> {
                    sent.add(command);
                    return command;
                })) {
            move(proxy.uri(), 1, 2);
            // As if every timer had been delivered since.
            redis.admin().keys("*:of-2:*").forEach(redis.admin()::del);
            Set<String> before = RedisContents.of(redis).lines();

            List<List<String>> steps = sent.stream()
                    .filter(command -> command.get(0).startsWith("EVAL"))
                    .filter(command -> command.get(command.size() - 1).contains(" from "))
                    .toList();
            assertThat(steps).hasSizeGreaterThan(15);
            for (List<String> step : steps) {
                assertThat(proxy.sendLate(step)).contains("UNPREPARED");
            }
            assertThat(RedisContents.of(redis).lines()).isEqualTo(before);
        }
    }

    private static RedisServer filled() {
        RedisServer redis = RedisServer.start();
        new Format1Data(redis, "chat").inEveryState("undeclared").plain("default", 210);
        return redis;
    }

    private static void move(RedisURI uri, int from, int to) {
        TimerDefinition timer = timer("default", "");
        Duration timeout = ofSeconds(60);
        try (RedisTimerStore store = new RedisTimerStore(
                RedisEndpoint.of(uri), new RedisStoreSettings("chat", to, timeout, 0, List.of(timer)))) {
            Mover mover = new Mover(
                    store.access(),
                    new MoveSettings(
                            "chat", List.of("default"), to, OptionalInt.of(from), timeout, Duration.ZERO, timeout));
            store.onOtherLayout(mover);
            store.verify();
            mover.await();
            store.verify();
        }
    }
}
