package io.github.sessiontimer.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class ShardCallsTest {

    private final Map<Integer, CompletableFuture<String>> made = new LinkedHashMap<>();

    private final List<CompletableFuture<String>> calls =
            ShardCalls.fewAtATime(256, shard -> made.computeIfAbsent(shard, unused -> new CompletableFuture<>()));

    @Test
    void eachReplyLetsOneMoreCallGo() {
        assertThat(made.keySet()).containsExactly(0, 1, 2, 3);

        made.get(1).complete("one");

        assertThat(made.keySet()).containsExactly(0, 1, 2, 3, 5);
        assertThat(calls.get(1)).isCompletedWithValue("one");
    }

    @Test
    void anOutageFailsAllShardsAfterOneTimeout() {
        List.copyOf(made.values()).forEach(call -> call.completeExceptionally(new TimeoutException()));

        assertThat(made).hasSize(4);
        assertThat(calls).hasSize(256).allMatch(CompletableFuture::isCompletedExceptionally);
    }
}
