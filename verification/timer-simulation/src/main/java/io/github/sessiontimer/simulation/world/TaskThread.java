package io.github.sessiontimer.simulation.world;

import static io.github.sessiontimer.simulation.check.Times.MILLI;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Stands for a background thread whose tasks wait for the store. It ends with its process. */
final class TaskThread extends AbstractExecutorService implements ScheduledExecutorService {

    private static final class Scheduled extends CompletableFuture<Object> implements ScheduledFuture<Object> {

        @Override
        public long getDelay(TimeUnit unit) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int compareTo(Delayed other) {
            throw new UnsupportedOperationException();
        }
    }

    private final Jvm jvm;
    private final Connection connection;
    private final BooleanSupplier runsAtOnce;

    TaskThread(Jvm jvm, Connection connection, BooleanSupplier runsAtOnce) {
        this.jvm = jvm;
        this.connection = connection;
        this.runsAtOnce = runsAtOnce;
    }

    @Override
    public void execute(Runnable task) {
        if (runsAtOnce.getAsBoolean()) {
            connection.runWaiting(task);
        } else {
            runUnlessCancelled(new Scheduled(), MILLI, task);
        }
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        Scheduled scheduled = new Scheduled();
        runUnlessCancelled(scheduled, unit.toMicros(delay), task);
        return scheduled;
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long first, long delay, TimeUnit unit) {
        Scheduled scheduled = new Scheduled();
        repeat(scheduled, task, unit.toMicros(first), unit.toMicros(delay));
        return scheduled;
    }

    private void repeat(Scheduled scheduled, Runnable task, long next, long delay) {
        runUnlessCancelled(scheduled, next, () -> {
            task.run();
            repeat(scheduled, task, delay, delay);
        });
    }

    private void runUnlessCancelled(Scheduled scheduled, long delay, Runnable task) {
        jvm.after(delay, () -> {
            if (!scheduled.isCancelled()) {
                connection.runWaiting(task);
            }
        });
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long first, long period, TimeUnit unit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
        return List.of();
    }

    @Override
    public boolean isShutdown() {
        return jvm.hasEnded();
    }

    @Override
    public boolean isTerminated() {
        return jvm.hasEnded();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return jvm.hasEnded();
    }
}
