package io.github.sessiontimer.internal.endpoint;

import io.github.sessiontimer.GroupBacklog;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** What the endpoint answers about groups that are behind or suspended. */
public final class GroupReports {

    private GroupReports() {}

    public record Backlog(String timer, List<Behind> groups) implements OperationResponseBody {}

    /** {@code group} is null for the timers that have none. */
    public record Behind(@Nullable String group, long due, String oldestDueAt, boolean suspended) {

        static Behind of(GroupBacklog backlog) {
            return new Behind(
                    backlog.group().orElse(null),
                    backlog.due(),
                    backlog.oldestDueAt().toString(),
                    backlog.suspended());
        }
    }

    public record Suspended(Set<String> groups) implements OperationResponseBody {}
}
