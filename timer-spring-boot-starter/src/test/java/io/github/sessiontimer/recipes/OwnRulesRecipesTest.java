package io.github.sessiontimer.recipes;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.test.AutoConfigureTestTimers;
import io.github.sessiontimer.test.TestTimers;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mockito.stubbing.Answer;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** The recipes for tenants and rate limits. Each test begins on a Friday at 15:00 in Berlin. */
@SpringBootTest
@AutoConfigureTestTimers(start = "2027-03-05T15:00+01:00")
class OwnRulesRecipesTest {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final DateTimeFormatter DAY_AND_TIME =
            DateTimeFormatter.ofPattern("EEE HH:mm", Locale.US).withZone(BERLIN);

    private final List<String> timeline = new CopyOnWriteArrayList<>();

    @Autowired
    TestTimers time;

    @Autowired
    SessionTimerService timers;

    @Autowired
    SessionTimerAdmin admin;

    @Autowired
    TenantChats tenantChats;

    @MockitoBean
    Chats chats;

    @MockitoBean
    Tenants tenants;

    @MockitoBean
    Sms sms;

    @BeforeEach
    void noteWhatHappensAndWhen() {
        Answer<Void> note = call -> {
            timeline.add(
                    call.getMethod().getName() + " " + call.getArgument(0) + " " + DAY_AND_TIME.format(time.now()));
            return null;
        };
        doAnswer(note).when(chats).say(any(), any());
        doAnswer(note).when(chats).close(any());
    }

    private void advanceTo(String inBerlin) {
        time.advanceTo(LocalDateTime.parse(inBerlin).atZone(BERLIN).toInstant());
    }

    private static BusinessHours openOn(DayOfWeek day) {
        return BusinessHours.in(BERLIN)
                .open(day, LocalTime.of(9, 0), LocalTime.of(17, 0))
                .build();
    }

    @Test
    void eachTenantsChatGoesByItsOwnStagesAndHours() {
        when(tenants.rulesOf("bank")).thenReturn(new Tenants.Rules(true, ofMinutes(10), ofMinutes(20)));
        when(tenants.hoursOf("bank")).thenReturn(openOn(DayOfWeek.FRIDAY));
        when(tenants.rulesOf("market")).thenReturn(new Tenants.Rules(false, ZERO, ofMinutes(45)));
        when(tenants.hoursOf("market")).thenReturn(openOn(DayOfWeek.SATURDAY));

        tenantChats.onAgentMessage("bank", "a");
        tenantChats.onAgentMessage("market", "b");
        advanceTo("2027-03-08T00:00");

        assertThat(timeline).containsExactly("say a Fri 15:10", "close a Fri 15:30", "close b Sat 09:45");
    }

    private void remindNow(String customer) {
        timers.timer("sms-reminder")
                .start(customer, StartOptions.defaults().timeout(ZERO).payload("phone of " + customer));
    }

    @Test
    void aRefusedMessageWaitsAsLongAsTheProviderSays() {
        when(sms.send(any(), any())).thenReturn(new Sms.Answer(429, ofSeconds(30)), new Sms.Answer(200, ZERO));
        remindNow("a");

        time.advance(ofSeconds(29));
        verify(sms).send(eq("phone of a"), any());
        time.advance(ofSeconds(7));

        verify(sms, times(2)).send(eq("phone of a"), any());
        assertThat(timers.timer("sms-reminder").status("a")).isEmpty();
    }

    @Test
    void anUnknownNumberIsADeadLetterAndAnOutageEndsInAnEmail() {
        when(sms.send(eq("phone of unknown"), any())).thenReturn(new Sms.Answer(400, ZERO));
        when(sms.send(eq("phone of unlucky"), any())).thenReturn(new Sms.Answer(503, ZERO));
        remindNow("unknown");
        remindNow("unlucky");

        time.advance(ofHours(1));

        verify(sms).send(eq("phone of unknown"), any());
        verify(sms, times(4)).send(eq("phone of unlucky"), any());
        verify(sms).sendEmailInstead("unlucky");
        verify(sms, never()).sendEmailInstead("unknown");
        assertThat(admin.deadLetters("sms-reminder", 0))
                .map(DeadLetter::sessionId)
                .containsExactly("unknown");
    }
}
