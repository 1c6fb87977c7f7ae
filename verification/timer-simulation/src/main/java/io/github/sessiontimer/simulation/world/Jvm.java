package io.github.sessiontimer.simulation.world;

/** The process of one instance. Its tasks wait while it is frozen, and are lost when it ends. */
public final class Jvm {

    private final Scheduler scheduler;
    private final Dice dice;
    private final long nanoOrigin;
    private long frozenUntil;
    private boolean ended;

    Jvm(Scheduler scheduler, Dice dice) {
        this.scheduler = scheduler;
        this.dice = dice;
        this.nanoOrigin = dice.between(-(1L << 61), 1L << 61);
    }

    public void after(long delay, Runnable work) {
        scheduler.after(delay, () -> {
            if (isRunning()) {
                work.run();
            } else if (!ended) {
                // Its threads wake in any order.
                after(frozenUntil - scheduler.now() + dice.below(500), work);
            }
        });
    }

    long nanoTime() {
        return nanoOrigin + scheduler.now() * 1000;
    }

    public void freezeUntil(long time) {
        frozenUntil = Math.max(frozenUntil, time);
    }

    void end() {
        ended = true;
    }

    public boolean hasEnded() {
        return ended;
    }

    public boolean isRunning() {
        return !ended && frozenUntil <= scheduler.now();
    }
}
