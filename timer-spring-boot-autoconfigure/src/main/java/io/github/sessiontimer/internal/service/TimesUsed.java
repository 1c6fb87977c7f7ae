package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.internal.model.Progress;
import java.time.Duration;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The time that each stopped timer had used. It is worked out when it is read, so that no stop waits for a calendar. */
final class TimesUsed extends AbstractMap<String, Duration> {

    private final Map<String, Progress> stopped;
    private final StoreCalls calls;

    TimesUsed(Map<String, Progress> stopped, StoreCalls calls) {
        this.stopped = stopped;
        this.calls = calls;
    }

    @Override
    public @Nullable Duration get(Object timer) {
        Progress progress = stopped.get(timer);
        return progress == null ? null : calls.usedOf(progress).orElse(null);
    }

    @Override
    public Set<Map.Entry<String, Duration>> entrySet() {
        Map<String, Duration> all = new LinkedHashMap<>();
        stopped.forEach((timer, progress) -> calls.usedOf(progress).ifPresent(used -> all.put(timer, used)));
        return Collections.unmodifiableMap(all).entrySet();
    }
}
