package io.github.sessiontimer.internal.lifecycle;

import io.github.sessiontimer.internal.engine.Engine;
import java.time.Instant;
import java.time.InstantSource;

/**
 * The engine's clock, which also decides how an engine runs. The system's clock starts the poller thread. The test
 * kit's virtual clock runs the engine itself, each time it advances.
 */
public interface EngineClock extends InstantSource {

    EngineClock SYSTEM = new EngineClock() {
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

    /** Runs a new engine on this clock, in place of any earlier one. */
    void drive(Engine engine);
}
