package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.instance.Instance;
import io.github.sessiontimer.testing.FaultProxy;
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
import java.util.concurrent.Callable;

/** The running instances. The one in the first place reaches every server through a proxy that can fail. */
final class Fleet implements AutoCloseable {

    static final int PROXIED = 0;

    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Path directory;
    private final Dose dose;
    private final String classpath;
    private final Map<String, String> properties;
    private final Map<RedisServer, FaultProxy> proxies = new LinkedHashMap<>();
    private final List<InstanceProcess> launched = new ArrayList<>();
    private final List<InstanceProcess> places = new ArrayList<>();

    Fleet(Scenario scenario, Dose dose, RedisTopology redis, Path directory) throws IOException {
        this.directory = directory;
        this.dose = dose;
        Path patches = directory.resolve("patches");
        if (scenario.sabotage() != null) {
            scenario.sabotage().writeTo(patches);
        }
        classpath = patches + File.pathSeparator + System.getProperty("java.class.path");
        properties = new HashMap<>(redis.properties());
        properties.put("session-timer.min-replicas", Integer.toString(scenario.minReplicas()));
        properties.put(
                "session-timer.shards", Integer.toString(scenario.topology().shards()));
        properties.put("soak.rate", Integer.toString(Math.max(1, dose.rate() / dose.instances())));
        redis.servers().forEach(server -> proxies.put(server, FaultProxy.to(server)));
    }

    void start() {
        for (int place = 0; place < dose.instances(); place++) {
            places.add(launch(place));
        }
        await("all instances are ready", () -> places.stream().allMatch(InstanceProcess::isReady));
        places.forEach(instance -> instance.process.send(Instance.LOAD_ON));
    }

    int size() {
        return places.size();
    }

    /** Waits for the instance in this place, and for another that can take over its work. */
    InstanceProcess victim(int place) {
        InstanceProcess victim = places.get(place);
        await(
                victim.name + " and another instance are ready",
                () -> victim.isReady() && places.stream().anyMatch(other -> other != victim && other.isReady()));
        return victim;
    }

    /** Starts a successor, without waiting for it. */
    void replace(InstanceProcess gone) {
        int place = places.indexOf(gone);
        places.set(place, launch(place));
        places.get(place).process.send(Instance.LOAD_ON);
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

    /** Ends the load, and waits until nothing has happened for longer than any timer or lease could still take. */
    void drain() {
        places.forEach(instance -> instance.process.send(Instance.LOAD_OFF));
        long quiet = Instance.LONGEST_TIMEOUT.plus(Instance.LEASE).toNanos();
        await("the last timers are delivered", () -> {
            List<InstanceProcess> ready =
                    places.stream().filter(InstanceProcess::isReady).toList();
            return !ready.isEmpty() && ready.stream().allMatch(instance -> instance.idleNanos() > quiet);
        });
    }

    static void await(String what, Callable<Boolean> condition) {
        Wait.until(what, PATIENCE, condition);
    }

    @Override
    public void close() {
        launched.forEach(instance -> instance.process.close());
        proxies.values().forEach(FaultProxy::close);
    }

    private InstanceProcess launch(int place) {
        Map<String, String> own = new HashMap<>(properties);
        own.put("soak.seed", Long.toString(dose.seed() * 1000 + launched.size()));
        if (place == PROXIED) {
            proxies.forEach(
                    (server, proxy) -> own.put("soak.proxies." + server.port(), Integer.toString(proxy.port())));
        }
        InstanceProcess instance = new InstanceProcess("i" + (launched.size() + 1), directory, classpath, own);
        launched.add(instance);
        return instance;
    }
}
