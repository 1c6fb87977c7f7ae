package io.github.sessiontimer.simulation.world;

import static io.github.sessiontimer.simulation.check.Times.MILLI;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.config.SettingsReader;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.simulation.check.HandlerChecks;
import io.github.sessiontimer.simulation.check.TimerRules;
import io.github.sessiontimer.simulation.check.Weather;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.MapPropertySource;

/** All parts of one run. */
public final class World {

    public final Scheduler scheduler = new Scheduler();
    public final Dice dice;
    public final Setup setup;
    public final Settings settings;
    public final Journal journal;
    public final Network network;
    public final Almanac almanac;
    public final Weather weather;

    /** Null without the outbox. */
    public final Database database;

    public final HandlerChecks handlerChecks;
    public final List<SimulatedShard> shards = new ArrayList<>();

    /** The latest instance in each place, which may have ended. */
    public final List<Instance> instances = new ArrayList<>();

    private final Map<String, TimerRules> rulesByName = new HashMap<>();
    private Function<Instance, TimeoutHandler> handlers;
    private int started;

    /** {@code watched} is the session whose story is wanted, or null. */
    public World(Dice dice, Setup setup, String watched) {
        this.dice = dice;
        this.setup = setup;
        AbstractEnvironment environment = new AbstractEnvironment() {};
        environment.getPropertySources().addFirst(new MapPropertySource("simulation", setup.properties()));
        this.settings = SettingsReader.read(environment);
        this.journal = new Journal(scheduler, watched);
        this.network = new Network(scheduler, dice, setup.latency());
        this.almanac = new Almanac(dice);
        long recovery = Micros.of(settings.pollInterval())
                + 2 * Setup.COMMAND_TIMEOUT
                + (setup.hasOutbox() ? 2500 : 250) * MILLI;
        this.weather = new Weather(recovery, Micros.of(settings.lease()));
        this.database = setup.hasOutbox() ? new Database(scheduler) : null;
        this.handlerChecks = new HandlerChecks(setup.timers(), weather);
        setup.timers().forEach(timer -> rulesByName.put(timer.name(), timer));
        for (int index = 0; index < setup.shards(); index++) {
            shards.add(new SimulatedShard(this, index));
        }
    }

    public void deploy(Function<Instance, TimeoutHandler> newHandlers) {
        handlers = newHandlers;
        for (int place = 0; place < setup.listeners().size(); place++) {
            instances.add(new Instance(this, place, ++started, handlers));
        }
    }

    /** An instance does not start without its database. */
    public void restart(int place) {
        if (database != null && database.isAway()) {
            scheduler.after(100 * MILLI, () -> restart(place));
        } else {
            weather.delays(now());
            instances.set(place, new Instance(this, place, ++started, handlers));
        }
    }

    /** Ends early at the first failure. */
    public void runFor(long span) {
        long until = scheduler.now() + span;
        try {
            while (journal.failure() == null && scheduler.runNext(until)) {
                journal.about(null);
            }
        } catch (RuntimeException e) {
            journal.fail(e);
        }
    }

    public long now() {
        return scheduler.now();
    }

    /** Returns an instance that takes calls, or null if there is none. */
    public Instance anyInstance() {
        int first = dice.below(instances.size());
        for (int i = 0; i < instances.size(); i++) {
            Instance instance = instances.get((first + i) % instances.size());
            if (instance.jvm.isRunning()) {
                return instance;
            }
        }
        return null;
    }

    public SimulatedShard shardOf(String session) {
        return shards.get(Math.floorMod(session.hashCode(), shards.size()));
    }

    TimerRules rulesOf(TimerDefinition timer) {
        return rulesByName.get(timer.name());
    }
}
