package io.github.sessiontimer.internal.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.ForwardingStore;
import io.github.sessiontimer.internal.store.Polls;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HeldClaimsTest {

    private final TimerDefinition timer = Definitions.timer("idle", "");
    private final TimerStore store = new MemoryTimerStore("test", InstantSource.system());
    private boolean isAway;
    private long nanoTime;

    private final HeldClaims held = new HeldClaims(
            new ForwardingStore() {
                @Override
                protected TimerStore delegate() {
                    return store;
                }

                @Override
                public CompletableFuture<Poll.Reply> poll(Poll poll) {
                    return isAway
                            ? CompletableFuture.failedFuture(new TimerStoreUnavailableException("away", false, null))
                            : store.poll(poll);
                }
            },
            () -> nanoTime);

    @BeforeEach
    void failToReleaseAClaim() {
        store.apply("chat", new Command.Start(timer, 0, false, false, false, OptionalLong.empty(), null))
                .join();
        Poll poll = poll("first");
        List<Claim> claims = store.poll(poll).join().claims();
        assertThat(claims).hasSize(1);
        isAway = true;
        assertThat(held.release(poll, claims)).isCompletedExceptionally();
    }

    @Test
    void aReleaseThatFailsIsTriedAgainUntilItWorks() {
        releaseWhenDue();
        assertThat(store.poll(poll("second")).join().claims()).isEmpty();

        isAway = false;
        releaseWhenDue();

        assertThat(store.poll(poll("third")).join().claims())
                .map(Claim::attempt)
                .containsExactly(1);
        assertThat(held.untilRelease(timer, 0)).isEqualTo(Poll.NEVER);
    }

    @Test
    void aReleaseThatHasFailedIsMadeAtShutdown() {
        isAway = false;

        held.releaseAll(Duration.ofSeconds(30));

        assertThat(store.poll(poll("second")).join().claims())
                .map(Claim::attempt)
                .containsExactly(1);
    }

    private void releaseWhenDue() {
        long micros = held.untilRelease(timer, 0);
        assertThat(micros).isBetween(1L, 1_000_000L);
        nanoTime += 1000 * micros;
        held.releaseDue(timer, 0);
    }

    private Poll poll(String token) {
        return Polls.of(timer, 0, Set.of("timeout"), List.of(), 10, token, Duration.ofMinutes(10));
    }
}
