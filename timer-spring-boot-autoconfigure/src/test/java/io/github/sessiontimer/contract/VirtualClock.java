package io.github.sessiontimer.contract;

import static java.time.Duration.ofNanos;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that stands still until it is moved. */
final class VirtualClock implements InstantSource {

    static final Instant ORIGIN = Instant.parse("2030-01-01T00:00:00Z");

    private final AtomicLong elapsedNanos = new AtomicLong();

    void skip(Duration span) {
        elapsedNanos.addAndGet(span.toNanos());
    }

    Duration elapsed() {
        return ofNanos(elapsedNanos.get());
    }

    @Override
    public Instant instant() {
        return ORIGIN.plus(elapsed());
    }
}
