package io.github.sessiontimer.sample.chat;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Decides how long the agent may take to reply. */
public enum Priority {
    @JsonProperty("normal")
    NORMAL,
    @JsonProperty("urgent")
    URGENT
}
