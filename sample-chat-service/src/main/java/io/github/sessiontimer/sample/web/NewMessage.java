package io.github.sessiontimer.sample.web;

import static org.springframework.http.HttpStatus.BAD_REQUEST;

import io.github.sessiontimer.sample.chat.Message.Sender;
import io.github.sessiontimer.sample.chat.Tenants;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.web.server.ResponseStatusException;

/** A message as it is posted, and the rules that it must meet. The page checks the text too, in message-form.js. */
record NewMessage(
        @Nullable String from,
        @Nullable String text,
        @Nullable String key,
        @Nullable String tenant) {

    private static final int MAX_TEXT_LENGTH = 4000;
    private static final int MAX_KEY_LENGTH = 64;

    /** Spaces, controls and fillers. {@code isBlank()} misses the no-break and zero-width ones. */
    private static final Pattern INVISIBLE =
            Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cf}\\u115F\\u1160\\u2800\\u3164\\uFE0F\\uFFA0]*");

    String validTenant(Set<String> known) {
        if (tenant != null && !known.contains(tenant)) {
            throw new ResponseStatusException(BAD_REQUEST, "'tenant' must be one of " + known + ", or be left out.");
        }
        return tenant == null ? Tenants.DEFAULT : tenant;
    }

    Sender validSender() {
        if ("agent".equals(from)) {
            return Sender.AGENT;
        }
        if ("customer".equals(from)) {
            return Sender.CUSTOMER;
        }
        throw new ResponseStatusException(BAD_REQUEST, "'from' must be \"agent\" or \"customer\".");
    }

    String validText() {
        if (text == null
                || text.codePointCount(0, text.length()) > MAX_TEXT_LENGTH
                || INVISIBLE.matcher(text).matches()) {
            throw new ResponseStatusException(
                    BAD_REQUEST, "'text' must have 1 to " + MAX_TEXT_LENGTH + " characters, not all of them blank.");
        }
        return text;
    }

    @Nullable
    String validKey() {
        if (key != null && (key.isEmpty() || key.length() > MAX_KEY_LENGTH)) {
            throw new ResponseStatusException(
                    BAD_REQUEST, "'key' must have 1 to " + MAX_KEY_LENGTH + " characters, or be left out.");
        }
        return key;
    }
}
