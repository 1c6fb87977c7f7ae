package io.github.sessiontimer.recipes;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.verifyNoMoreInteractions;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimersLostEvent;
import io.github.sessiontimer.autoconfigure.Page;
import io.github.sessiontimer.test.AutoConfigureTestTimers;
import io.github.sessiontimer.test.TestTimers;
import java.io.IOException;
import java.sql.Timestamp;
import java.time.Instant;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@SpringBootTest
@AutoConfigureTestTimers
class RecipesTest {

    @Autowired
    TestTimers time;

    @Autowired
    SessionTimerService timers;

    @Autowired
    ChatTimers chatTimers;

    @Autowired
    UnpaidOrders unpaidOrders;

    @Autowired
    ChatMessages messages;

    @Autowired
    Database database;

    @MockitoBean
    Chats chats;

    @MockitoBean
    Orders orders;

    @Test
    void theClassesRunHereAreThoseOnThePage() throws IOException {
        Page.at("docs/recipes.md").assertJavaIsThatOfPackage("recipes");
    }

    @Test
    void aLossStartsTheUnpaidOrdersSinceThenWithTheirDeadlines(
            @Autowired DataSource dataSource, @Autowired ApplicationEventPublisher events) {
        JdbcTemplate jdbc = new JdbcTemplate(dataSource);
        jdbc.execute(
                "CREATE TABLE orders (id VARCHAR, state VARCHAR, method VARCHAR, placed_at TIMESTAMP, pay_by TIMESTAMP)");
        Instant now = time.now();
        Timestamp payBy = Timestamp.from(now.plus(ofMinutes(10)));
        String insert = "INSERT INTO orders VALUES (?, ?, 'card', ?, ?)";
        jdbc.update(insert, "recent", "UNPAID", Timestamp.from(now), payBy);
        jdbc.update(insert, "paid", "PAID", Timestamp.from(now), payBy);
        jdbc.update(insert, "old", "UNPAID", Timestamp.from(now.minus(ofHours(1))), payBy);

        events.publishEvent(new TimersLostEvent(this, now));
        assertThat(timers.timer("unpaid-order").count()).isOne();

        time.advance(ofMinutes(9));
        events.publishEvent(new TimersLostEvent(this, null));
        time.advance(ofMinutes(2));
        verify(orders).cancelIfUnpaid("recent", "Not paid by card");
        verify(orders).cancelIfUnpaid("old", "Not paid by card");
        verify(orders, never()).cancelIfUnpaid("paid", "Not paid by card");
    }

    @Test
    void theWarningIsAnAgentsMessageAndDoesNotPutOffTheClose() {
        doAnswer(call -> {
                    chatTimers.onAgentMessage("a");
                    return null;
                })
                .when(chats)
                .say(any(), any());
        chatTimers.onAgentMessage("a");
        time.advance(ofMinutes(5));
        verify(chats).say(any(), any());
        verify(chats).close("a");
    }

    @Test
    void anAnswerAfterTheWarningKeepsTheChatOpenAndTimesTheAgent() {
        chatTimers.onAgentMessage("a");
        time.advance(ofMinutes(4));
        chatTimers.onCustomerMessage("a");
        time.advance(ofHours(1));
        verify(chats, never()).close("a");
        verify(chats).flagSlowAgent("a");
    }

    @Test
    void aCloseWhoseCommitFailsIsRetriedAndOnlyThenStopsTheOtherTimers() {
        chatTimers.onAgentMessage("a");
        timers.timer("agent-reply").start("a", ofHours(1));
        database.failNextCommit();

        time.advance(ofMinutes(5));
        verify(chats).close("a");
        assertThat(timers.timer("agent-reply").status("a")).isPresent();

        time.advance(ofMinutes(10));
        verify(chats, times(2)).close("a");
        assertThat(timers.timer("agent-reply").status("a")).isEmpty();
        assertThat(timers.timer("customer-idle").status("a")).isEmpty();
    }

    @Test
    void onlyTheUnpaidOrderIsCancelledAndAFailureIsRetried() {
        doThrow(new IllegalStateException("no database"))
                .doNothing()
                .when(orders)
                .cancelIfUnpaid(any(), any());
        unpaidOrders.onPlaced("paid", time.now().plus(ofMinutes(30)), "card");
        unpaidOrders.onPlaced("unpaid", time.now().plus(ofDays(3)), "transfer");
        unpaidOrders.onPaid("paid");
        time.advance(ofDays(3).minusSeconds(1));
        verifyNoInteractions(orders);
        time.advance(ofMinutes(1));
        verify(orders, times(2)).cancelIfUnpaid("unpaid", "Not paid by transfer");
        verifyNoMoreInteractions(orders);
    }

    /** The agent wrote 1 and 3, and the customer 2. */
    @ParameterizedTest
    @ValueSource(strings = {"123", "132", "213", "231", "312", "321", "312213"})
    void everyOrderOfArrivalLeavesTheCustomerToAnswer(String arrivals) {
        arrivals.chars().map(Character::getNumericValue).forEach(number -> messages.on("a", number, number != 2));
        assertThat(timers.timer("customer-idle").status("a")).isPresent();
        assertThat(timers.timer("agent-reply").status("a")).isEmpty();
    }
}
