package io.github.sessiontimer.internal.store.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.springframework.core.task.VirtualThreadTaskExecutor;

class CallerTest {

    @Test
    void noOtherThreadBlocksInACallersPlace() {
        Caller caller = Caller.current(0);

        assertThat(caller.isHere()).isTrue();
        assertThat(CompletableFuture.supplyAsync(caller::isHere, task -> new Thread(task).start())
                        .join())
                .isFalse();
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadTakesNoShortcut() {
        assertThat(CompletableFuture.supplyAsync(() -> Caller.current(0), new VirtualThreadTaskExecutor())
                        .join())
                .isNull();
    }
}
