package io.github.sessiontimer.server.api;

import io.github.sessiontimer.StartOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a request's body, or one of its steps, has given. */
final class Fields {

    /** One field that goes into the {@link StartOptions}. */
    record Option(String field, UnaryOperator<StartOptions> setter) {}

    /** Empty for the body itself, and such as {@code steps[1].} for a step. */
    final String prefix;

    final List<String> given = new ArrayList<>(4);
    final List<Option> options = new ArrayList<>(4);

    @Nullable
    String sessionId;

    @Nullable
    String timer;

    @Nullable
    String eventId;

    @Nullable
    String hours;

    @Nullable
    Action action;

    @Nullable
    List<Fields> steps;

    OptionalLong sequence = OptionalLong.empty();

    Fields(String prefix) {
        this.prefix = prefix;
    }

    void allowOnly(List<String> allowed) {
        for (String name : given) {
            if (!allowed.contains(name)) {
                throw unknown(name, allowed);
            }
        }
    }

    Problem unknown(String name, List<String> allowed) {
        return refuse(Problem.excerpt(name), "There is no such field here. Use: " + String.join(", ", allowed) + ".");
    }

    <T> T required(String name, @Nullable T value) {
        if (value == null) {
            throw refuse(name, "It is missing.");
        }
        return value;
    }

    String sessionId() {
        return required("sessionId", sessionId);
    }

    Problem refuse(String name, String why) {
        return Problem.badField(prefix + name, why);
    }

    StartOptions toOptions() {
        StartOptions all = StartOptions.defaults();
        for (Option option : options) {
            all = option.setter().apply(all);
        }
        return all;
    }
}
