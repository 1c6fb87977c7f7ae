package io.github.sessiontimer.sample.web;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.sample.chat.Chat;
import io.github.sessiontimer.sample.chat.Message;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A chat as the API returns it, with its running timers by name. */
record ChatView(
        String id,
        Chat.State state,
        boolean onHold,
        boolean slowAgent,
        Map<String, Countdown> timers,
        List<Message> messages) {

    /** Gives the time left and not the deadline, so that the browser's clock does not matter. */
    record Countdown(String state, String stage, long remainingMillis) {}

    static ChatView of(String id, Chat chat, Map<String, TimerStatus> timers) {
        var countdowns = new TreeMap<String, Countdown>();
        timers.forEach((name, timer) -> {
            String state = timer.state().name().toLowerCase(Locale.ROOT);
            countdowns.put(
                    name, new Countdown(state, timer.stage(), timer.remaining().toMillis()));
        });
        return new ChatView(id, chat.state(), chat.onHold(), chat.slowAgent(), countdowns, chat.messages());
    }
}
