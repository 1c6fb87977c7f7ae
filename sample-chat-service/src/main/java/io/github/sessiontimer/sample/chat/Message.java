package io.github.sessiontimer.sample.chat;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;

/**
 * One message of a chat.
 *
 * @param number its place in the chat, from 1: the sequence number for the timers
 * @param automatic whether a timeout wrote it
 * @param instance the instance that wrote it
 */
public record Message(long number, Sender from, String text, boolean automatic, Instant at, String instance) {

    public enum Sender {
        @JsonProperty("agent")
        AGENT,
        @JsonProperty("customer")
        CUSTOMER,
        @JsonProperty("system")
        SYSTEM
    }
}
