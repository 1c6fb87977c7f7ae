package io.github.sessiontimer.recipes;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.RetryAfterException;
import io.github.sessiontimer.SessionTimeoutEvent;
import org.springframework.stereotype.Service;

@Service
class SmsReminders {
    private final Sms sms;

    SmsReminders(Sms sms) {
        this.sms = sms;
    }

    @OnSessionTimeout("sms-reminder")
    void send(SessionTimeoutEvent event) {
        Sms.Answer answer = sms.send(event.payload(String.class), event.eventId());
        if (answer.status() == 200) {
            return;
        }
        if (answer.status() == 400) {
            throw new PermanentFailureException("The provider does not know this number.");
        }
        if (event.isLastAttempt()) {
            sms.sendEmailInstead(event.sessionId());
        } else if (answer.status() == 429) {
            throw new RetryAfterException(answer.retryAfter());
        } else {
            throw new IllegalStateException("The provider answered " + answer.status());
        }
    }
}
