package io.github.sessiontimer.simulation;

import io.github.sessiontimer.simulation.check.Violation;
import io.github.sessiontimer.simulation.workload.Application;
import io.github.sessiontimer.simulation.workload.Faults;
import io.github.sessiontimer.simulation.workload.Handlers;
import io.github.sessiontimer.simulation.workload.Operator;
import io.github.sessiontimer.simulation.workload.Scenario;
import io.github.sessiontimer.simulation.workload.WindDown;
import io.github.sessiontimer.simulation.world.Dice;
import io.github.sessiontimer.simulation.world.Journal;
import io.github.sessiontimer.simulation.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One run, of one seed, on the calling thread. */
public final class Simulation {

    private static final int STORY_LINES = 40;

    private final long seed;
    private final World world;
    private final Consumer<World> tampering;

    /** Runs the seed. {@code watched} is the session whose story is wanted, or null. */
    public Simulation(long seed, String watched) {
        this(seed, watched, untouched -> {});
    }

    /** {@code tampering} may break the run before it begins, without the checker's knowledge. */
    Simulation(long seed, String watched, Consumer<World> tampering) {
        this.tampering = tampering;
        Dice dice = new Dice(seed);
        Scenario scenario = Scenario.draw(dice);
        this.seed = seed;
        this.world = new World(dice, scenario.setup(), watched);
        LoggedErrors.sendTo(world.journal);
        Faults faults = new Faults(world, scenario);
        Operator operator = new Operator(world, scenario);
        world.deploy(instance -> new Handlers(world, scenario, faults, instance));
        new Application(world, scenario).begin();
        operator.begin();
        faults.begin();
        tampering.accept(world);
        world.runFor(scenario.span());
        new WindDown(world, operator).run();
        if (world.database != null) {
            world.database.close();
        }
    }

    public Journal journal() {
        return world.journal;
    }

    public boolean hasFailed() {
        return world.journal.failure() != null;
    }

    /** Runs the seed again, and returns what broke, with the end of that session's story. */
    public String describeFailure() {
        Throwable failure = world.journal.failure();
        String session = world.journal.failedSession();
        List<String> lines = new ArrayList<>();
        if (session != null) {
            List<String> story =
                    new Simulation(seed, session, tampering).journal().story();
            lines.addAll(story.subList(Math.max(0, story.size() - STORY_LINES), story.size()));
        }
        if (!(failure instanceof Violation)) {
            Stream.of(failure.getStackTrace()).limit(12).forEach(frame -> lines.add("    at " + frame));
        }
        lines.add("seed " + seed + " FAILED: " + (failure instanceof Violation ? failure.getMessage() : failure));
        lines.add("Replay it with: scripts/simulate --seed " + seed + (session == null ? "" : " --session " + session));
        return String.join("\n", lines);
    }

    String describeSetup() {
        return world.setup.properties().entrySet().stream()
                        .map(Object::toString)
                        .collect(Collectors.joining("\n")) + "\nshards=" + world.setup.shards() + "\nlisteners="
                + world.setup.listeners();
    }
}
