package io.github.sessiontimer.sample.chat;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.sessiontimer.sample.chat.Message.Sender;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A chat and the rules for changing it. Immutable: a change that does not apply returns the same chat.
 *
 * @param revision rises with each hold, resume, change of priority and close
 */
public record Chat(
        String tenant,
        Priority priority,
        State state,
        boolean onHold,
        boolean slowAgent,
        Long revision,
        List<Message> messages) {

    static final Chat EMPTY = new Chat(Tenants.DEFAULT, Priority.NORMAL, State.CLOSED, false, false, 0L, List.of());
    static final int KEPT_MESSAGES = 500;

    private static final String WARNING = "Are you still there? This chat will close soon if we don't hear from you.";
    private static final String CLOSING = "This chat was closed for inactivity. Write again to reopen it.";

    public enum State {
        @JsonProperty("open")
        OPEN,
        @JsonProperty("warned")
        WARNED,
        @JsonProperty("closed")
        CLOSED
    }

    /** A stored chat may have no tenant, priority or revision. */
    public Chat {
        tenant = Objects.requireNonNullElse(tenant, Tenants.DEFAULT);
        priority = Objects.requireNonNullElse(priority, Priority.NORMAL);
        revision = Objects.requireNonNullElse(revision, 0L);
    }

    /** Only a chat without messages can choose its tenant. */
    Chat forTenant(String chosen) {
        return messages.isEmpty() ? new Chat(chosen, priority, state, onHold, slowAgent, revision, messages) : this;
    }

    Chat post(Sender from, String text, String instance) {
        return post(from, text, instance, null);
    }

    /** Any message opens a closed chat, and only the customer's lifts a warning. A repeated key changes nothing. */
    Chat post(Sender from, String text, String instance, @Nullable String key) {
        if (key != null && messages.stream().anyMatch(message -> key.equals(message.key()))) {
            return this;
        }
        boolean byAgent = from == Sender.AGENT;
        State next = byAgent && state == State.WARNED ? State.WARNED : State.OPEN;
        return new Chat(
                tenant,
                priority,
                next,
                onHold,
                slowAgent && !byAgent,
                revision,
                plus(from, text, false, instance, key));
    }

    Chat warn(String instance) {
        return state == State.OPEN
                ? new Chat(
                        tenant,
                        priority,
                        State.WARNED,
                        onHold,
                        false,
                        revision,
                        plus(Sender.AGENT, WARNING, true, instance, null))
                : this;
    }

    /** Closes once for the message with this number, so that a repeated timeout leaves a reopened chat alone. */
    Chat close(long asked, String instance) {
        return state != State.CLOSED && !hasMessageAfter(asked, Sender.SYSTEM)
                ? new Chat(
                        tenant,
                        priority,
                        State.CLOSED,
                        false,
                        false,
                        revision + 1,
                        plus(Sender.SYSTEM, CLOSING, true, instance, null))
                : this;
    }

    Chat flagSlowAgent() {
        return state == State.OPEN ? new Chat(tenant, priority, state, onHold, true, revision, messages) : this;
    }

    Chat hold(boolean hold) {
        return state == State.CLOSED
                ? this
                : new Chat(tenant, priority, state, hold, slowAgent, revision + 1, messages);
    }

    Chat prioritize(Priority next) {
        return state == State.CLOSED ? this : new Chat(tenant, next, state, onHold, slowAgent, revision + 1, messages);
    }

    /** A request can wait in a frozen instance until its sender has repeated it elsewhere, and has undone it again. */
    boolean hasChangedSince(@Nullable Long seenRevision) {
        return seenRevision != null && !seenRevision.equals(revision);
    }

    boolean hasMessageAfter(long number, Sender from) {
        return messages.stream().anyMatch(message -> message.number() > number && message.from() == from);
    }

    Message lastMessage() {
        return messages.get(messages.size() - 1);
    }

    private List<Message> plus(Sender from, String text, boolean automatic, String instance, @Nullable String key) {
        long number = messages.isEmpty() ? 1 : lastMessage().number() + 1;
        var all = new ArrayList<>(messages);
        all.add(new Message(number, from, text, automatic, Instant.now(), instance, key));
        return List.copyOf(all.subList(Math.max(0, all.size() - KEPT_MESSAGES), all.size()));
    }
}
