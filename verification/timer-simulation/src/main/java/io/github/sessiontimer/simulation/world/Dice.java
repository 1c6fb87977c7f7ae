package io.github.sessiontimer.simulation.world;

import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** All chance in a run. */
public final class Dice {

    private final SplittableRandom random;

    public Dice(long seed) {
        this.random = new SplittableRandom(seed);
    }

    public boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    public int below(int bound) {
        return random.nextInt(bound);
    }

    /** Both ends are included. */
    public long between(long least, long most) {
        return random.nextLong(least, most + 1);
    }

    public <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    public int oneOf(int... choices) {
        return choices[below(choices.length)];
    }

    RandomGenerator split() {
        return random.split();
    }
}
