package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.store.OpenTimeQuestion;
import io.github.sessiontimer.internal.store.OpenTimeQuestion.Kind;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts time in business hours by the answers that an instance has sent, as lib/open-time.lua does. A question without
 * an answer gets a stand-in, and nothing may be stored then. Without a calendar's name, all time counts.
 */
final class OpenTime {

    final Set<OpenTimeQuestion> missing = new HashSet<>();

    private final Map<OpenTimeQuestion, Long> known;

    OpenTime(Map<OpenTimeQuestion, Long> known) {
        this.known = known;
    }

    long plus(@Nullable String hours, long from, long span) {
        return hours == null ? from + span : ask(new OpenTimeQuestion(Kind.PLUS, from, span, hours), from + span);
    }

    /** Returns 0 if {@code to} is no later. */
    long between(@Nullable String hours, long from, long to) {
        long all = Math.max(0, to - from);
        return hours == null || all == 0 ? all : ask(new OpenTimeQuestion(Kind.BETWEEN, from, to, hours), all);
    }

    private long ask(OpenTimeQuestion question, long standIn) {
        if (!known.containsKey(question)) {
            missing.add(question);
        }
        return known.getOrDefault(question, standIn);
    }
}
