package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.instance.SoakApplication;
import io.github.sessiontimer.benchmarks.soak.instance.SoakTimers;
import io.github.sessiontimer.benchmarks.soak.instance.Timing;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import io.github.sessiontimer.testing.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The running instances, and the timer server if the run has one. The one in the first place reaches every server through a proxy that can fail. */
final class Fleet implements AutoCloseable {

    static final int PROXIED = 0;

    private static final Duration LONGEST_WAIT = Duration.ofSeconds(90);

    private final Path directory;
    private final RunSize size;
    private final Path patches;
    private final Map<String, String> properties;
    private final Map<RedisServer, FaultProxy> proxies = new LinkedHashMap<>();
    private final List<InstanceProcess> launched = new ArrayList<>();
    private final List<InstanceProcess> places = new ArrayList<>();
    private final @Nullable ServerLauncher servers;
    private @Nullable InstanceProcess server;
    private int shards;
    private int otherShards;

    Fleet(SoakSetup setup, RunSize size, RedisTopology redis, Path directory) throws IOException {
        this.directory = directory;
        this.size = size;
        this.patches = directory.resolve("patches");
        if (setup.bug() != null) {
            setup.bug().patch.writeTo(patches);
        }
        properties = new HashMap<>(redis.properties());
        properties.putAll(setup.phase().timing.properties());
        properties.put("session-timer.min-replicas", Integer.toString(setup.minReplicas()));
        otherShards = setup.layout().shards();
        shards = setup.faults().contains(Fault.Kind.MOVE) ? setup.layout().shardsBeforeAMove() : otherShards;
        servers = setup.server() ? new ServerLauncher(directory) : null;
        properties.put("soak.server-port", Integer.toString(servers == null ? 0 : servers.port));
        int steadyRate = Math.min(size.steadyRate(), size.rate() * 4 / 5);
        properties.put("soak.rate", Integer.toString(Math.max(1, size.rate() / size.instances())));
        properties.put("soak.steady-rate", Integer.toString(steadyRate / size.instances()));
        redis.servers().forEach(server -> proxies.put(server, FaultProxy.to(server)));
    }

    void start() {
        properties.put("session-timer.shards", Integer.toString(shards));
        launchServer();
        for (int place = 0; place < size.instances(); place++) {
            places.add(launch(place));
        }
        awaitAllReady();
        // Start-up waits for a move only if Redis has answered in time.
        places.forEach(instance -> instance.ask(SoakApplication.AWAIT_REDIS));
        places.forEach(instance -> instance.process.send(SoakApplication.LOAD_ON));
    }

    /** One that is still starting has no shutdown hook yet, and so would end as if killed. */
    void awaitAllReady() {
        await("all instances are ready", () -> running().stream().allMatch(InstanceProcess::isReady));
    }

    /** Shuts everything down, and starts it again with the other number of shards, as docs/redis.md says. */
    void moveShards() {
        running().forEach(instance -> instance.process.terminate());
        running().forEach(instance -> instance.process.awaitExit());
        places.clear();
        int previous = shards;
        shards = otherShards;
        otherShards = previous;
        properties.put("session-timer.previous-shards", Integer.toString(previous));
        start();
    }

    Optional<InstanceProcess> readyServer() {
        return Optional.ofNullable(server).filter(InstanceProcess::isReady);
    }

    /** Has an instance carry this command out. */
    void ask(String command) {
        await("an instance is ready", () -> places.stream().anyMatch(InstanceProcess::isReady));
        places.stream()
                .filter(InstanceProcess::isReady)
                .findFirst()
                .orElseThrow()
                .ask(command);
    }

    int size() {
        return places.size();
    }

    /** Waits for the instance in this place, and for another that can take over its work. */
    InstanceProcess awaitReady(int place) {
        InstanceProcess instance = places.get(place);
        await(
                instance.name + " and another instance are ready",
                () -> instance.isReady() && places.stream().anyMatch(other -> other != instance && other.isReady()));
        return instance;
    }

    /** Starts a successor, without waiting for it. */
    void replace(InstanceProcess gone) {
        if (gone == server) {
            // It holds the port.
            gone.process.awaitExit();
            launchServer();
            return;
        }
        int place = places.indexOf(gone);
        places.set(place, launch(place));
        places.get(place).process.send(SoakApplication.LOAD_ON);
    }

    List<FaultProxy> proxies() {
        return List.copyOf(proxies.values());
    }

    long timers() {
        return launched.stream().mapToLong(InstanceProcess::timers).sum();
    }

    void awaitTimers(long count) {
        while (timers() < count) {
            long sofar = timers();
            await("more timers are started", () -> timers() > sofar);
        }
    }

    boolean hasBeenCalmFor(Duration time) {
        return places.stream().allMatch(instance -> instance.calmNanos() >= time.toNanos());
    }

    /** Ends the load, and waits for this time and until nothing has happened for longer than any timer can take. */
    void drain(long notBefore) {
        places.forEach(instance -> instance.process.send(SoakApplication.LOAD_OFF));
        long quiet = SoakTimers.LONGEST_TIMEOUT.plus(Timing.SHORT.lease()).toNanos();
        await("the last timers are delivered", () -> {
            List<InstanceProcess> ready =
                    places.stream().filter(InstanceProcess::isReady).toList();
            return Journal.now() > notBefore
                    && !ready.isEmpty()
                    && ready.stream().allMatch(instance -> instance.idleNanos() > quiet);
        });
    }

    /** Has an instance end the timers that are left, such as those that a killed instance had paused. */
    void endAllTimers() {
        places.stream()
                .filter(InstanceProcess::isReady)
                .findFirst()
                .ifPresent(instance -> instance.process.send(SoakApplication.END_ALL));
    }

    static void await(String what, Callable<Boolean> condition) {
        Wait.until(what, LONGEST_WAIT, condition);
    }

    @Override
    public void close() throws IOException {
        launched.forEach(instance -> instance.process.close());
        proxies.values().forEach(FaultProxy::close);
        if (servers != null) {
            servers.close();
        }
    }

    private List<InstanceProcess> running() {
        return Stream.concat(places.stream(), Stream.ofNullable(server)).toList();
    }

    private void launchServer() {
        if (servers != null) {
            server = servers.launch(properties);
            launched.add(server);
        }
    }

    private InstanceProcess launch(int place) {
        Map<String, String> own = new HashMap<>(properties);
        own.put("soak.seed", Long.toString(size.seed() * 1000 + launched.size()));
        if (place == PROXIED) {
            proxies.forEach(
                    (server, proxy) -> own.put("soak.proxies." + server.port(), Integer.toString(proxy.port())));
        }
        String name = "i" + (launched.size() + 1);
        String classpath = patches + File.pathSeparator + System.getProperty("java.class.path");
        JavaProcess.Builder program = JavaProcess.of(SoakApplication.class).environment(Map.of("CLASSPATH", classpath));
        InstanceProcess instance = new InstanceProcess(name, directory, program, own);
        launched.add(instance);
        return instance;
    }
}
