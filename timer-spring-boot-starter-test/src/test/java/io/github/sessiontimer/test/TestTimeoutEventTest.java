package io.github.sessiontimer.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.SessionTimerException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.core.ParameterizedTypeReference;

class TestTimeoutEventTest {

    record Item(String name) {}

    private final TestTimeoutEvent.Builder builder = TestTimeoutEvent.builder();

    @Test
    void byDefaultItIsACurrentFirstDelivery() {
        TestTimeoutEvent event = builder.build();

        assertThat(event.timer()).isEqualTo("default");
        assertThat(event.stage()).isEqualTo("timeout");
        assertThat(event.attempt()).isOne();
        assertThat(event.isLastAttempt()).isFalse();
        assertThat(event.isCurrent()).isTrue();
        assertThat(event.sequence()).isEmpty();
        assertThat(event.payload(Item.class)).isNull();
        assertThat(event.snoozed()).isEmpty();
    }

    @Test
    void itAnswersWhatItWasGiven() {
        TestTimeoutEvent event = builder.sessionId("42")
                .timer("idle")
                .stage("warn")
                .eventId("e-1")
                .dueAt(Instant.EPOCH)
                .attempt(3)
                .lastAttempt(true)
                .sequence(7)
                .current(false)
                .build();

        assertThat(List.of(event.sessionId(), event.timer(), event.stage(), event.eventId()))
                .containsExactly("42", "idle", "warn", "e-1");
        assertThat(event.dueAt()).isEqualTo(Instant.EPOCH);
        assertThat(event.attempt()).isEqualTo(3);
        assertThat(event.isLastAttempt()).isTrue();
        assertThat(event.sequence()).hasValue(7);
        assertThat(event.isCurrent()).isFalse();
        assertThat(event.isCurrentAsync()).isCompletedWithValue(false);
    }

    @Test
    void aRetryFromTheSameBuilderHasTheSameEventId() {
        TestTimeoutEvent first = builder.build();

        assertThat(builder.attempt(2).build().eventId())
                .isEqualTo(first.eventId())
                .isNotEqualTo(TestTimeoutEvent.builder().build().eventId());
        assertThat(first.attempt()).isOne();
    }

    @Test
    void aPayloadIsTheObjectItselfOrIsReadAsInProduction() {
        List<Item> items = List.of(new Item("tea"));
        assertThat(builder.payload(items).build().payload(new ParameterizedTypeReference<List<Item>>() {}))
                .isSameAs(items);
        assertThat(builder.payload("thé".getBytes(UTF_8)).build().payload(String.class))
                .isEqualTo("thé");

        TestTimeoutEvent unreadable = builder.payload(new byte[] {-1}).build();
        assertThatExceptionOfType(SessionTimerException.class).isThrownBy(() -> unreadable.payload(String.class));
    }

    @Test
    void aSnoozeIsCheckedAndNoted() {
        TestTimeoutEvent event = builder.build();
        assertThatIllegalArgumentException().isThrownBy(() -> event.snooze(ofMinutes(-1)));
        assertThat(event.snooze(ofMinutes(2))).isTrue();
        assertThat(event.snoozed()).contains(ofMinutes(2));

        TestTimeoutEvent last = builder.canSnooze(false).build();
        assertThat(last.snooze(ofMinutes(2))).isFalse();
        assertThat(last.snoozed()).isEmpty();
    }
}
