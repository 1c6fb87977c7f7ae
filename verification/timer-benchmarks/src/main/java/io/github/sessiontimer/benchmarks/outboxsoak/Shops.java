package io.github.sessiontimer.benchmarks.outboxsoak;

import io.github.sessiontimer.benchmarks.orders.JdbcClasspath;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** The soak's instances, and what their handlers have reported. An instance that has ended is replaced. */
final class Shops implements AutoCloseable {

    private static final int SIZE = 3;

    /** Times are microseconds. */
    record HandlerStart(long pid, String orderId, int attempt, long dueAt, long at) {}

    record Freeze(long pid, long from, long until) {}

    final Queue<HandlerStart> handlerStarts = new ConcurrentLinkedQueue<>();
    final List<Freeze> freezes = new ArrayList<>();

    private record Instance(JavaProcess process, AtomicBoolean ready) {}

    private final Supplier<JavaProcess.Builder> builders;
    private final Queue<Long> timerCounts = new ConcurrentLinkedQueue<>();
    private final Path log;
    private final List<Instance> instances = new ArrayList<>();

    Shops(Path module, Path log, String url, int redisPort) {
        Map<String, String> environment = JdbcClasspath.environment(module);
        this.log = log;
        this.builders = () -> JavaProcess.of(ShopInstance.class)
                .jvmOptions("-XX:+UseSerialGC", "-Xmx256m")
                .environment(environment)
                .arguments(url, "" + redisPort);
    }

    /** Returns the instances that serve, having started others in place of those that have ended. */
    List<JavaProcess> serving() {
        instances.removeIf(instance -> !instance.process().isAlive());
        while (instances.size() < SIZE) {
            AtomicBoolean ready = new AtomicBoolean();
            CompletableFuture<Long> pid = new CompletableFuture<>();
            JavaProcess process =
                    builders.get().onLine(line -> take(line, pid.join(), ready)).start();
            pid.complete(process.pid());
            instances.add(new Instance(process, ready));
        }
        return instances.stream()
                .filter(instance -> instance.ready().get())
                .map(Instance::process)
                .toList();
    }

    boolean areAllServing() {
        return serving().size() == SIZE;
    }

    /** Has an instance count the timers in every state. */
    long timersLeft() {
        timerCounts.clear();
        serving().get(0).send(ShopInstance.COUNT_TIMERS);
        Wait.until("the instance has counted its timers", () -> !timerCounts.isEmpty());
        return timerCounts.remove();
    }

    private void take(String line, long pid, AtomicBoolean ready) {
        if (line.startsWith(ShopInstance.HANDLER_BEGAN)) {
            String[] words = line.split(" ", -1);
            handlerStarts.add(new HandlerStart(
                    pid, words[1], Integer.parseInt(words[2]), Long.parseLong(words[3]), Long.parseLong(words[4])));
        } else if (line.startsWith(ShopInstance.TIMERS_COUNTED)) {
            timerCounts.add(Long.parseLong(line.substring(ShopInstance.TIMERS_COUNTED.length())));
        } else if (line.equals(ShopInstance.READY)) {
            ready.set(true);
        } else if (!line.startsWith("\t")) {
            try {
                Files.writeString(log, pid + " " + line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public void close() {
        instances.forEach(instance -> instance.process().close());
    }
}
