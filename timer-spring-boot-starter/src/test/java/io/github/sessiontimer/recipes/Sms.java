package io.github.sessiontimer.recipes;

import java.time.Duration;

interface Sms {
    record Answer(int status, Duration retryAfter) {}

    Answer send(String phone, String idempotencyKey);

    void sendEmailInstead(String customerId);
}
