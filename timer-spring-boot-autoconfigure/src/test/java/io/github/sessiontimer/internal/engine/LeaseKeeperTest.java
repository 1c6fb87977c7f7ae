package io.github.sessiontimer.internal.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.Polls;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class LeaseKeeperTest extends EngineRig {

    @Test
    void aLeaseIsRenewedForAsLongAsTheHandlerRuns() {
        lease = ofMillis(1200);
        start("a");
        engine(this::block);
        eventually().until(() -> begun.contains("a"));

        await().during(ofMillis(1600)).atMost(ofSeconds(20)).until(() -> begun.size() == 1);
        assertThat(counts().overdue()).isZero();
        gate.countDown();

        eventually().until(() -> outcomes.equals(List.of(Outcome.HANDLED)));
        assertThat(begun).containsExactly("a");
    }

    @Test
    void aTimeoutThatWaitedOver100MillisecondsDoesNotBeginUntilTheStoreHasVouchedForIt() throws Exception {
        CompletableFuture<Void> storeAnswers = new CompletableFuture<>();
        engineWithTwoWaiting();
        renewing = call -> storeAnswers.thenCompose(now -> call.get());
        assertThat(stop("b")).isIn(StopResult.FIRING, StopResult.STOPPED);
        Thread.sleep(130);

        gate.countDown();
        eventually().until(() -> outcomes.contains(Outcome.HANDLED));
        assertThat(begun).doesNotContain("b");
        storeAnswers.complete(null);

        eventually().until(() -> begun.contains("c") && counts().firing() == 0);
        assertThat(begun).containsExactly("a", "c");
    }

    @Test
    void whatWaitsBehindAHandlerThatTurnedSlowIsHandedBack() {
        engineWithTwoWaiting();

        eventually().until(() -> counts().pending() == 2);

        List<Integer> attempts = new CopyOnWriteArrayList<>();
        engine(timeout -> attempts.add(timeout.claim().attempt()));
        eventually().until(() -> attempts.equals(List.of(1, 1)));
    }

    /** Otherwise they would keep their timer's other shards from the workers until the renewal has timed out. */
    @Test
    void whatWaitsIsHandedBackThoughItsShardHasGoneSilent() {
        renewing = call -> begun.contains("a") ? new CompletableFuture<>() : call.get();

        engineWithTwoWaiting();

        eventually().until(() -> counts().pending() == 2);
        assertThat(begun).containsExactly("a");
    }

    @Test
    void aTimeoutThatHasLostTwoLeasesIsBlamedForTheThird() {
        timer = Definitions.timer("idle", "retry.max-attempts=1");
        start("a");
        for (String deadInstance : List.of("t1", "t2")) {
            eventually().until(() -> !pollOnce(deadInstance).claims().isEmpty());
        }
        AtomicReference<LeaseId> third = new AtomicReference<>();
        engine(timeout -> {
            third.set(timeout.claim().lease());
            block(timeout);
        });
        eventually().until(() -> third.get() != null);

        // Ends the lease now, as the death of its instance would later.
        store.renew(timer, 0, List.of(third.get()), Duration.ZERO, Lease.Renewal.EXTEND)
                .join();

        assertThat(pollOnce("t3").buried()).extracting(Poll.Burial::sessionId).containsExactly("a");
    }

    private Poll.Reply pollOnce(String token) {
        return Polls.run(
                store, Polls.of(timer, 0, Set.of(TimerDefinition.ONLY_STAGE), List.of(), 1, token, ofMillis(1)));
    }
}
