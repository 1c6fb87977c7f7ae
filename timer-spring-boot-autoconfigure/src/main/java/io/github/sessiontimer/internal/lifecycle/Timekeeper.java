package io.github.sessiontimer.internal.lifecycle;

import io.github.sessiontimer.internal.engine.Engine;
import java.time.Instant;
import java.time.InstantSource;

/** Where this process gets its time, and what sets an engine going. The test kit has one for virtual time. */
public interface Timekeeper extends InstantSource {

    Timekeeper SYSTEM = new Timekeeper() {
        @Override
        public Instant instant() {
            return Instant.now();
        }

        @Override
        public long nanoTime() {
            return System.nanoTime();
        }

        @Override
        public void drive(Engine engine) {
            engine.start();
        }
    };

    long nanoTime();

    /** Takes a new engine, which replaces any earlier one. */
    void drive(Engine engine);
}
