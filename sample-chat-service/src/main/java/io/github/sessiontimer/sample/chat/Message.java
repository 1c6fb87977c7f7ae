package io.github.sessiontimer.sample.chat;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One message of a chat.
 *
 * @param number its place in the chat, from 1: the sequence number for the timers
 * @param automatic whether a timeout wrote it
 * @param instance the instance that wrote it
 * @param key chosen by the sender, so that a repeat of the message can be recognized
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Message(
        long number,
        Sender from,
        String text,
        boolean automatic,
        Instant at,
        String instance,
        @Nullable String key) {

    public enum Sender {
        @JsonProperty("agent")
        AGENT,
        @JsonProperty("customer")
        CUSTOMER,
        @JsonProperty("system")
        SYSTEM
    }
}
