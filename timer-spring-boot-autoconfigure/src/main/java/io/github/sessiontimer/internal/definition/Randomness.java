package io.github.sessiontimer.internal.definition;

import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;

/** Where jitter comes from. */
public final class Randomness {

    /** Any thread may use it, and none waits for another. */
    public static final RandomGenerator SHARED =
            () -> ThreadLocalRandom.current().nextLong();

    private Randomness() {}
}
