package io.github.sessiontimer.benchmarks.replay;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.benchmarks.replay.ImpliedTimeouts.Timeout;
import java.util.List;
import org.junit.jupiter.api.Test;

class ImpliedTimeoutsTest {

    @Test
    void aSecondAgentMessageDoesNotPutOffTheDeadline() {
        assertThat(implied(agent(0), agent(90)).timeouts()).containsExactly(timeout(100));
    }

    @Test
    void anAnswerBeforeTheDeadlineStopsTheTimer() {
        assertThat(implied(agent(0), customer(99)).timeouts()).isEmpty();
    }

    @Test
    void anAnswerAtTheDeadlineIsTooLate() {
        assertThat(implied(agent(0), customer(100)).timeouts()).containsExactly(timeout(100));
    }

    @Test
    void aSessionCanTimeOutAgain() {
        assertThat(implied(agent(0), agent(130)).timeouts()).containsExactly(timeout(100), timeout(230));
    }

    @Test
    void theClosestCallMayLieOnEitherSideOfADeadline() {
        assertThat(implied(agent(0), agent(90), customer(130)).closestCall()).contains(ofSeconds(10));
        assertThat(implied(agent(0), agent(90), customer(103)).closestCall()).contains(ofSeconds(3));
    }

    private static ImpliedTimeouts implied(TraceMessage... messages) {
        return ImpliedTimeouts.by(new Trace(List.of(messages)), ofSeconds(100));
    }

    private static TraceMessage agent(int second) {
        return new TraceMessage(ofSeconds(second), "chat", second, true);
    }

    private static TraceMessage customer(int second) {
        return new TraceMessage(ofSeconds(second), "chat", second, false);
    }

    private static Timeout timeout(int second) {
        return new Timeout("chat", ofSeconds(second));
    }
}
