package io.github.sessiontimer.sample.web;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.sample.chat.Chat;
import io.github.sessiontimer.sample.chat.ChatService;
import io.github.sessiontimer.sample.chat.Message;
import io.github.sessiontimer.sample.chat.Priority;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A chat as the API returns it, with its running timers by name. */
record ChatView(
        String id,
        String tenant,
        Priority priority,
        Chat.State state,
        boolean onHold,
        boolean slowAgent,
        long revision,
        Map<String, Countdown> timers,
        List<Message> messages) {

    /** Gives the time left and not the deadline, so that the browser's clock does not matter. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Countdown(
            String state,
            String stage,
            long remainingMillis,
            @Nullable InOfficeHours office) {}

    /** For a countdown of office time, which runs only while the office is open. */
    record InOfficeHours(boolean open, Instant dueAt) {}

    static ChatView of(
            String id, Chat chat, Map<String, TimerStatus> timers, @Nullable BusinessHours hours, Instant now) {
        var countdowns = new TreeMap<String, Countdown>();
        timers.forEach((name, timer) -> {
            String state = timer.state().name().toLowerCase(Locale.ROOT);
            InOfficeHours office = hours != null && name.equals(ChatService.AGENT_REPLY)
                    ? new InOfficeHours(hours.isOpen(now), timer.dueAt())
                    : null;
            countdowns.put(
                    name, new Countdown(state, timer.stage(), timer.remaining().toMillis(), office));
        });
        return new ChatView(
                id,
                chat.tenant(),
                chat.priority(),
                chat.state(),
                chat.onHold(),
                chat.slowAgent(),
                chat.revision(),
                countdowns,
                chat.messages());
    }
}
