package io.github.sessiontimer.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.test.TestTimeoutEvent;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OrderReminders {
    @OnSessionTimeout("unpaid-order")
    void remind(SessionTimeoutEvent event) {
        if ("invoice".equals(event.payload(String.class))) {
            event.snooze(Duration.ofDays(7));
        }
    }
}

class OrderRemindersTest {
    @Test
    void anInvoiceGetsAnotherWeek() {
        TestTimeoutEvent event =
                TestTimeoutEvent.builder().sessionId("42").payload("invoice").build();

        new OrderReminders().remind(event);

        assertThat(event.snoozed()).contains(Duration.ofDays(7));
    }
}
