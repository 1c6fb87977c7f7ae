package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.BusinessHours;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * What an instance has worked out for a step that the store sent back with {@linkplain OpenTimeQuestion questions}.
 *
 * @param asOf the time that the step counts from. It stays the same however often the step is sent, or the questions
 *     would change with the clock.
 */
public record OpenTimeAnswers(long asOf, Map<OpenTimeQuestion, Long> byQuestion) {

    public static OpenTimeAnswers none(long asOf) {
        return new OpenTimeAnswers(asOf, Map.of());
    }

    /** Returns these answers and those to more questions. It may block, as {@code calendars} may. */
    public OpenTimeAnswers and(Set<OpenTimeQuestion> questions, Function<String, BusinessHours> calendars) {
        Map<String, BusinessHours> resolved = new HashMap<>();
        Map<OpenTimeQuestion, Long> all = new HashMap<>(byQuestion);
        for (OpenTimeQuestion question : questions) {
            all.put(question, question.answerBy(resolved.computeIfAbsent(question.hours(), calendars)));
        }
        return new OpenTimeAnswers(asOf, all);
    }
}
