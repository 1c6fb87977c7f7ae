package io.github.sessiontimer.sample.chat;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.sample.chat.Message.Sender;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;

/** Ties chats to their timers. Whoever wrote last waits for the other side, and that side's timer runs. */
@Service
public class ChatService {

    public static final String CUSTOMER_IDLE = "customer-idle";
    public static final String AGENT_REPLY = "agent-reply";

    private static final List<String> TIMERS = List.of(CUSTOMER_IDLE, AGENT_REPLY);
    private static final Duration HOLD_SNOOZE = Duration.ofSeconds(5);

    private final ChatRepository chats;
    private final Tenants tenants;
    private final SessionTimerService timers;
    private final String instance;

    ChatService(
            ChatRepository chats,
            Tenants tenants,
            SessionTimerService timers,
            @Value("${chat.instance}") String instance) {
        this.chats = chats;
        this.tenants = tenants;
        this.timers = timers;
        this.instance = instance;
    }

    public Chat post(String id, Sender from, String text) {
        return post(id, from, text, null);
    }

    public Chat post(String id, Sender from, String text, @Nullable String key) {
        return post(id, Tenants.DEFAULT, from, text, key);
    }

    /** A repeat with the same key adds no message, but sets the timers, in case the first try died before it did. */
    public Chat post(String id, String tenant, Sender from, String text, @Nullable String key) {
        Chat chat = chats.update(id, current -> current.forTenant(tenant).post(from, text, instance, key));
        if (chat.state() != Chat.State.CLOSED) {
            followLastMessage(id, chat);
        }
        return chat;
    }

    /** Takes over a chat whose customer fell silent long ago, so that it is due to close at once. Safe to repeat. */
    public void importOverdue(String id, String tenant) {
        Chat chat = chats.update(
                id, current -> current.forTenant(tenant).post(Sender.AGENT, "Anything else?", instance, "import"));
        if (chat.messages().size() == 1) {
            StartOptions overdue = StartOptions.defaults().skipStage("warn").stage("close", Duration.ZERO);
            timers.change(id)
                    .start(CUSTOMER_IDLE, overdue.group(chat.tenant()))
                    .sequence(1)
                    .apply();
        }
    }

    public Chat hold(String id, boolean hold) {
        return hold(id, hold, null);
    }

    /** Leaves the chat as it is, if the caller names the revision that it has seen and the chat has another. */
    public Chat hold(String id, boolean hold, @Nullable Long revision) {
        Chat chat = chats.update(id, current -> current.hasChangedSince(revision) ? current : current.hold(hold));
        followHold(id, chat.onHold());
        return chat;
    }

    public Chat prioritize(String id, Priority priority) {
        return prioritize(id, priority, null);
    }

    /** Takes a revision as {@link #hold(String, boolean, Long)} does. */
    public Chat prioritize(String id, Priority priority, @Nullable Long revision) {
        Chat chat =
                chats.update(id, current -> current.hasChangedSince(revision) ? current : current.prioritize(priority));
        followPriority(id, chat);
        return chat;
    }

    public Optional<Chat> find(String id) {
        return chats.find(id);
    }

    public Map<String, TimerStatus> timersOf(String id) {
        var running = new LinkedHashMap<String, TimerStatus>();
        TIMERS.forEach(name -> timers.timer(name).status(id).ifPresent(status -> running.put(name, status)));
        return running;
    }

    /** The warning is an agent's message like any other. Its start finds the timer running, so the close stays put. */
    @OnSessionTimeout(value = CUSTOMER_IDLE, stage = "warn")
    void warn(SessionTimeoutEvent event) {
        unlessAnswered(event, Sender.CUSTOMER, chat -> chat.warn(instance))
                .filter(chat -> chat.state() == Chat.State.WARNED)
                .ifPresent(chat -> followLastMessage(event.sessionId(), chat));
    }

    /**
     * After a crash between the two steps, the timeout comes again, finds the chat closed and stops the timers. The
     * closing message's number keeps the stop from ending the timer of a later message that has reopened the chat.
     */
    @OnSessionTimeout(value = CUSTOMER_IDLE, stage = "close")
    void close(SessionTimeoutEvent event) {
        unlessAnswered(
                        event,
                        Sender.CUSTOMER,
                        chat -> chat.close(event.sequence().orElseThrow(), instance))
                .filter(chat -> chat.state() == Chat.State.CLOSED)
                .ifPresent(chat -> timers.change(event.sessionId())
                        .stopAll()
                        .sequence(chat.lastMessage().number())
                        .applyAfterCommit());
    }

    @OnSessionTimeout(AGENT_REPLY)
    void flagSlowAgent(SessionTimeoutEvent event) {
        unlessAnswered(event, Sender.AGENT, Chat::flagSlowAgent);
    }

    /**
     * An answer can arrive at any moment, even after {@code isCurrent()}. So the change is also conditional, in the
     * same atomic update, on there being no answer to the message that started the timer.
     */
    private Optional<Chat> unlessAnswered(SessionTimeoutEvent event, Sender awaited, UnaryOperator<Chat> change) {
        if (!event.isCurrent()) {
            return Optional.empty();
        }
        long asked = event.sequence().orElseThrow();
        Chat chat = chats.update(
                event.sessionId(),
                current ->
                        current.onHold() || current.hasMessageAfter(asked, awaited) ? current : change.apply(current));
        if (chat.onHold()) {
            event.snooze(HOLD_SNOOZE); // The hold came too late to pause this stage.
        }
        return Optional.of(chat);
    }

    /** With the message's number, instances may get here in any order, or twice, and the timers end up the same. */
    private void followLastMessage(String id, Chat chat) {
        Message last = chat.lastMessage();
        boolean byAgent = last.from() == Sender.AGENT;
        StartOptions rules = byAgent ? idleRules(chat) : replyRules(chat);
        timers.change(id)
                .stop(byAgent ? AGENT_REPLY : CUSTOMER_IDLE)
                .start(byAgent ? CUSTOMER_IDLE : AGENT_REPLY, rules.group(chat.tenant()))
                .sequence(last.number())
                .apply();
        if (chat.onHold()) {
            followHold(id, true);
        }
        if (!byAgent) {
            catchUpWithPriority(id, chat);
        }
    }

    private StartOptions idleRules(Chat chat) {
        Tenant tenant = tenants.of(chat);
        StartOptions rules = StartOptions.defaults().stage("close", tenant.closeAfter());
        return tenant.warnAfter() == null ? rules.skipStage("warn") : rules.stage("warn", tenant.warnAfter());
    }

    private StartOptions replyRules(Chat chat) {
        return tenants.of(chat).office() == null
                ? replyTime(chat)
                : replyTime(chat).hours(chat.tenant());
    }

    private StartOptions replyTime(Chat chat) {
        return StartOptions.defaults().stage("timeout", tenants.of(chat).replyWithin(chat.priority()));
    }

    /** The new time counts from the customer's message, less any hold, so the reply may be overdue at once. */
    private void followPriority(String id, Chat chat) {
        timers.timer(AGENT_REPLY).reschedule(id, replyTime(chat));
        catchUpWithPriority(id, chat);
    }

    /** The priority may have changed since this chat was read, and that change may have reached the timer first. */
    private void catchUpWithPriority(String id, Chat applied) {
        chats.find(id)
                .filter(chat -> chat.priority() != applied.priority())
                .ifPresent(chat -> followPriority(id, chat));
    }

    /** Pauses have no sequence numbers, so this looks again afterwards, in case it overtook a later call. */
    private void followHold(String id, boolean hold) {
        for (String name : TIMERS) {
            if (hold) {
                timers.timer(name).pause(id);
            } else {
                timers.timer(name).resume(id);
            }
        }
        if (chats.find(id).filter(Chat::onHold).isPresent() != hold) {
            followHold(id, !hold);
        }
    }
}
