package io.github.sessiontimer.sla;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.verifyNoMoreInteractions;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.autoconfigure.Page;
import io.github.sessiontimer.test.AutoConfigureTestTimers;
import io.github.sessiontimer.test.TestTimers;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** Each test begins on a Friday at 15:00 in Berlin. */
@SpringBootTest
@AutoConfigureTestTimers(start = "2027-03-05T15:00+01:00")
class ReplySlaTest {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final DateTimeFormatter DAY_AND_TIME =
            DateTimeFormatter.ofPattern("EEE HH:mm", Locale.US).withZone(BERLIN);

    private final Ticket a = new Ticket("a", "acme", false);
    private final Ticket b = new Ticket("b", "acme", false);

    @Autowired
    TestTimers time;

    @Autowired
    SessionTimerService timers;

    @Autowired
    SessionTimerAdmin admin;

    @Autowired
    ReplySla sla;

    @MockitoBean
    Desk desk;

    private static Instant inBerlin(String time) {
        return LocalDateTime.parse("2027-03-" + time).atZone(BERLIN).toInstant();
    }

    private static Ticket urgent(Ticket ticket) {
        return new Ticket(ticket.id(), ticket.tenant(), true);
    }

    private List<String> fired() {
        return time.fired().stream()
                .map(event -> event.stage() + " " + event.sessionId() + " " + DAY_AND_TIME.format(event.dueAt()))
                .toList();
    }

    private Instant breachOf(Ticket ticket) {
        return timers.timer("reply")
                .status(ticket.id())
                .orElseThrow()
                .deadlines()
                .get("breach");
    }

    @Test
    void theClassesRunHereAreThoseOnThePage() throws IOException {
        Page.at("docs/sla.md").assertJavaIsThatOfPackage("sla");
    }

    @Test
    void aTicketIsRemindedHeldBreachedAndAnsweredLate() {
        sla.onCustomerMessage(a, 1, time.now().minus(ofMinutes(10)));
        time.advance(ofHours(1));
        sla.onHold(a, 2);
        time.advanceTo(inBerlin("09T06:00"));
        sla.onRelease(a, 3);
        time.advanceTo(inBerlin("09T13:00"));
        sla.onAgentReply(a, 4);
        time.advance(ofDays(9));

        assertThat(fired()).containsExactly("remind a Tue 09:50", "remind a Tue 10:50", "breach a Tue 11:50");
        verify(desk).remind("a", 1, inBerlin("09T11:50"));
        verify(desk).remind("a", 2, inBerlin("09T11:50"));
        verify(desk).breach("a", ofHours(4));
        verify(desk).reportResponseTime("a", ofMinutes(310));
        verifyNoMoreInteractions(desk);
    }

    @Test
    void importedTicketsAreListedByTheirBreach() {
        sla.onImport(a, inBerlin("05T14:00"), ofMinutes(90));
        sla.onImport(b, inBerlin("04T16:00"), ZERO);
        sla.onCustomerMessage(new Ticket("new", "acme", false), 1, time.now());
        time.advance(ZERO);

        assertThat(fired()).containsExactlyInAnyOrder("remind a Fri 14:30", "remind b Fri 11:00", "breach b Fri 12:00");
        assertThat(admin.list(TimerQuery.of("reply")
                                .stage("breach")
                                .group("acme")
                                .dueBefore(inBerlin("05T17:00")))
                        .entries())
                .map(TimerEntry::sessionId)
                .containsExactly("b", "a");
    }

    @Test
    void theUrgentTimesCountFromTheStartAndReviveNoAnsweredTicket() {
        Ticket answered = new Ticket("answered", "acme", false);
        List.of(a, b, answered).forEach(ticket -> sla.onCustomerMessage(ticket, 1, time.now()));
        time.advance(ofMinutes(10));
        sla.onPriorityChange(urgent(a));
        sla.onAgentReply(answered, 2);
        sla.onPriorityChange(urgent(answered));
        time.advance(ofMinutes(80));
        sla.onPriorityChange(urgent(b));
        time.advance(ofMinutes(20));

        assertThat(fired())
                .containsExactly(
                        "remind a Fri 15:30", "breach a Fri 16:00", "remind b Fri 16:30", "breach b Fri 16:30");
    }

    @Test
    void aTicketOnHoldStaysOnHoldAsItBecomesUrgent() {
        sla.onCustomerMessage(a, 1, time.now());
        time.advance(ofMinutes(10));
        sla.onHold(a, 2);
        sla.onPriorityChange(urgent(a));
        time.advanceTo(inBerlin("08T12:00"));
        sla.onRelease(a, 3);
        time.advance(ofHours(1));

        assertThat(fired()).containsExactly("remind a Mon 12:20", "breach a Mon 12:50");
    }

    @Test
    void aReminderThatKeepsFailingDoesNotDelayTheBreach() {
        doThrow(new IllegalStateException("no mail server")).when(desk).remind(any(), anyInt(), any());
        sla.onCustomerMessage(a, 1, time.now());

        time.advanceTo(inBerlin("08T11:00"));

        verify(desk).breach("a", ofHours(4));
    }

    @Test
    void aTenantsTypedHoursCount() {
        Ticket ticket = new Ticket("t", "market", false);
        sla.onHoursTyped("market", BERLIN, "Sat 9am-2pm");
        assertThatIllegalArgumentException().isThrownBy(() -> sla.onHoursTyped("market", BERLIN, "whenever"));

        sla.onCustomerMessage(ticket, 1, time.now());

        assertThat(breachOf(ticket)).isEqualTo(inBerlin("06T13:00"));
    }

    @Test
    void twoMessagesInReverseOrderLeadToAnotherDeadline() {
        sla.onCustomerMessage(a, 4, inBerlin("05T14:00"));
        sla.onCustomerMessage(a, 5, inBerlin("05T14:30"));
        sla.onCustomerMessage(b, 5, inBerlin("05T14:30"));
        sla.onCustomerMessage(b, 4, inBerlin("05T14:00"));

        assertThat(breachOf(a)).isEqualTo(inBerlin("08T10:00"));
        assertThat(breachOf(b)).isEqualTo(inBerlin("08T10:30"));
    }

    @Test
    void aReplyThatTheNextMessageOvertakesHasNoResponseTime() {
        sla.onCustomerMessage(a, 4, inBerlin("05T14:00"));
        sla.onCustomerMessage(a, 6, inBerlin("05T14:30"));
        sla.onAgentReply(a, 5);

        assertThat(breachOf(a)).isEqualTo(inBerlin("08T10:30"));
        verifyNoInteractions(desk);
    }

    @Test
    void aTenantThatIsCalledAsTheDesksCalendarChangesOnlyItsOwnHours() {
        sla.onHoursTyped("support", BERLIN, "24/7");
        sla.onCustomerMessage(a, 1, time.now());

        assertThat(breachOf(a)).isEqualTo(inBerlin("08T11:00"));
    }

    @Test
    void aLateMessageStartsNothingAfterANumberedReplyOrClose() {
        Ticket unnumbered = new Ticket("unnumbered", "acme", false);
        sla.onAgentReply(a, 5);
        sla.onClose(b, 6);
        timers.stopAll(unnumbered.id());

        List.of(a, b, unnumbered).forEach(ticket -> sla.onCustomerMessage(ticket, 4, time.now()));

        assertThat(admin.list(TimerQuery.of("reply")).entries())
                .map(TimerEntry::sessionId)
                .containsExactly("unnumbered");
        verifyNoInteractions(desk);
    }
}
