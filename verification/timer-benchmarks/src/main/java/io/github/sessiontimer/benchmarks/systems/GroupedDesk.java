package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.benchmarks.subject.DeliveryLog;
import io.github.sessiontimer.benchmarks.subject.Grouping;
import io.github.sessiontimer.benchmarks.subject.Groups;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import java.time.Instant;
import java.util.Optional;

/**
 * Two {@link ChatDesk}s in namespaces of their own, of which one gives its chats groups. They share a JVM, so one warm-up
 * serves both.
 */
public final class GroupedDesk implements Timers, Grouping {

    private final ChatDesk withGroups;
    private final ChatDesk withoutGroups;
    private volatile Groups groups = Groups.NONE;

    private GroupedDesk(DeliveryLog deliveryLog) {
        withoutGroups = new ChatDesk(deliveryLog, ChatDesk.Application.class, chat -> ChatDesk.SAME_FOR_ALL);
        withGroups = new ChatDesk(deliveryLog, ChatDesk.Application.class, this::rulesOf, "other");
    }

    public static void main(String[] args) {
        Subject.serve(GroupedDesk::new);
    }

    private ChatDesk.Rules rulesOf(String chat) {
        StartOptions options = ChatDesk.WITH_PAYLOAD.group(groups.nameOf(chat));
        return new ChatDesk.Rules(options, options);
    }

    private ChatDesk desk() {
        return groups.count() == 0 ? withoutGroups : withGroups;
    }

    @Override
    public void use(Groups groups) {
        this.groups = groups;
    }

    @Override
    public boolean start(String sessionId) {
        return desk().start(sessionId);
    }

    @Override
    public boolean startAt(String sessionId, Instant deadline) {
        return desk().startAt(sessionId, deadline);
    }

    @Override
    public boolean stop(String sessionId) {
        return desk().stop(sessionId);
    }

    @Override
    public Optional<Grouping> grouping() {
        return Optional.of(this);
    }

    @Override
    public void close() {
        try (withoutGroups) {
            withGroups.close();
        }
    }
}
