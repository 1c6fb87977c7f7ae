package io.github.sessiontimer.internal.hours;

import io.github.sessiontimer.BusinessHours;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The resolver's last answer for each of the names that were used last. */
final class RecentAnswers {

    private static final int MAX_NAMES = 4096;

    private record Answer(BusinessHours hours, long askedAt) {}

    private final Map<String, Answer> answers = new LinkedHashMap<>(16, 0.75f, true);

    synchronized void put(String name, BusinessHours hours, long askedAt) {
        answers.merge(name, new Answer(hours, askedAt), (kept, given) -> askedAt - kept.askedAt() < 0 ? kept : given);
        if (answers.size() > MAX_NAMES) {
            answers.remove(answers.keySet().iterator().next());
        }
    }

    synchronized @Nullable BusinessHours get(String name, Duration maxAge) {
        Answer answer = answers.get(name);
        return answer != null
                        && Duration.ofNanos(System.nanoTime() - answer.askedAt())
                                        .compareTo(maxAge)
                                < 0
                ? answer.hours()
                : null;
    }
}
