package io.github.sessiontimer.simulation.workload;

import static io.github.sessiontimer.simulation.check.Times.MILLI;
import static io.github.sessiontimer.simulation.check.Times.SECOND;

import io.github.sessiontimer.simulation.check.Times;
import io.github.sessiontimer.simulation.world.Almanac;
import io.github.sessiontimer.simulation.world.Dice;
import io.github.sessiontimer.simulation.world.Instance;
import io.github.sessiontimer.simulation.world.Journal;
import io.github.sessiontimer.simulation.world.Network;
import io.github.sessiontimer.simulation.world.Network.Trouble;
import io.github.sessiontimer.simulation.world.World;

/** Deals the scenario's faults, in storms with calm between them. */
public final class Faults {

    /** Each has the share of the scenarios that have it. */
    public enum Kind {
        LOST_MESSAGES(0.6),
        LATE_MESSAGES(0.6),
        PARTITION(0.5),
        OUTAGE(0.5),
        CRASH(0.5),
        FATAL_HANDLER(0.2),
        FREEZE(0.5),
        SHUTDOWN(0.5),
        CLOCK_JUMP(0.4),
        OLDER_DATA(0.15),
        MISSING_CALENDAR(0.4),
        DATABASE_OUTAGE(0);

        private final double share;

        Kind(double share) {
            this.share = share;
        }

        double share(boolean hasOutbox) {
            return hasOutbox && (this == OLDER_DATA || this == DATABASE_OUTAGE) ? 0.7 : share;
        }
    }

    /** One this short costs no lease. */
    private static final long BLIP = 300 * MILLI;

    private final World world;
    private final Scenario scenario;
    private final Dice dice;
    private boolean wantsFatalSession;
    private String fatalSession;
    private long jumpedBack;
    private int rollbacks;

    public Faults(World world, Scenario scenario) {
        this.world = world;
        this.scenario = scenario;
        this.dice = world.dice;
    }

    public void begin() {
        if (scenario.faults().isEmpty()) {
            return;
        }
        long gap = dice.between(0, 2 * scenario.faultGap()) + (dice.chance(0.04) ? 8 * SECOND : 0);
        world.scheduler.after(gap, () -> {
            if (world.now() < scenario.span()) {
                deal(dice.pick(scenario.faults()));
                begin();
            }
        });
    }

    private void deal(Kind kind) {
        Instance instance = dice.pick(world.instances);
        int shard = dice.below(world.shards.size());
        int someShard = dice.chance(0.5) ? shard : Network.ALL;
        long span = dice.chance(0.6) ? dice.between(1, BLIP) : dice.between(BLIP, dice.oneOf(1500, 7000) * MILLI);
        double loss = dice.oneOf(0, 30, 100) / 100.0;
        switch (kind) {
            case LOST_MESSAGES ->
                disturb(kind, new Trouble(instance.place, someShard, loss % 1, loss == 0 ? 1 : 0.3, 0, false), span);
            case LATE_MESSAGES ->
                disturb(
                        kind,
                        new Trouble(instance.place, someShard, 0, 0, dice.oneOf(20, 150, 500) * MILLI, false),
                        span);
            case PARTITION -> disturb(kind, new Trouble(instance.place, someShard, 1, 1, 0, false), span);
            case OUTAGE -> disturb(kind, new Trouble(Network.ALL, shard, 1, 1, 0, dice.chance(0.5)), span);
            case CRASH -> crash(kind, instance, span);
            case FATAL_HANDLER -> wantsFatalSession = fatalSession == null;
            case FREEZE -> freeze(instance, span);
            case SHUTDOWN -> shutDown(instance, span);
            case CLOCK_JUMP -> jump(shard, dice.chance(0.5) || jumpedBack > 40 * SECOND ? span : -span);
            case OLDER_DATA -> goBack(shard, dice.chance(0.2) ? world.now() : span);
            case DATABASE_OUTAGE -> {
                note(kind, "the database", span);
                warn(span);
                world.database.goAwayUntil(world.now() + span);
            }
            case MISSING_CALENDAR -> hideCalendar(instance, dice.pick(Almanac.NAMES), span);
        }
    }

    private void note(Kind kind, Object what, long span) {
        world.journal.count(Journal.Count.FAULTS);
        world.journal.digest(kind.name().hashCode() + span);
        world.journal.tell("FAULT " + kind + ", " + Times.seconds(span) + " s: " + what);
    }

    private void warn(long span) {
        if (span <= BLIP && world.weather.isSettled(world.now())) {
            world.weather.delays(world.now() + span);
        } else {
            world.weather.endangersLeases(world.now() + span);
        }
    }

    private void disturb(Kind kind, Trouble trouble, long span) {
        note(kind, trouble, span);
        warn(span);
        world.network.add(trouble, span);
    }

    private void freeze(Instance instance, long span) {
        note(Kind.FREEZE, instance, span);
        warn(span);
        instance.jvm.freezeUntil(world.now() + span);
    }

    private void crash(Kind kind, Instance instance, long downtime) {
        if (!instance.jvm.hasEnded()) {
            note(kind, instance, downtime);
            world.weather.endangersLeases(world.now() + downtime);
            instance.crash();
            world.scheduler.after(downtime, () -> world.restart(instance.place));
        }
    }

    /** One session's handler kills each instance that runs it. */
    boolean killsInstance(String session, Instance instance) {
        if (wantsFatalSession) {
            wantsFatalSession = false;
            fatalSession = session;
        }
        boolean kills = session.equals(fatalSession) && world.now() < scenario.span();
        if (kills) {
            crash(Kind.FATAL_HANDLER, instance, dice.between(0, SECOND));
        }
        return kills;
    }

    /** On its own, it costs no lease. */
    private void shutDown(Instance instance, long grace) {
        if (instance.jvm.isRunning() && !instance.isStopping()) {
            note(Kind.SHUTDOWN, instance, grace);
            warn(0);
            world.weather.delays(world.now() + grace);
            var unused = instance.shutDown(grace).thenRun(() -> {
                world.weather.delays(world.now() + BLIP);
                world.scheduler.after(BLIP, () -> world.restart(instance.place));
            });
        }
    }

    private void jump(int shard, long span) {
        note(Kind.CLOCK_JUMP, "shard " + shard, span);
        jumpedBack += Math.max(0, -span);
        world.weather.endangersLeases(world.now());
        world.shards.get(shard).jump(span);
    }

    /** Each time costs as much as the run so far, so there are few. */
    private void goBack(int shard, long span) {
        if (rollbacks++ < 3) {
            note(Kind.OLDER_DATA, "shard " + shard, span);
            world.weather.endangersLeases(world.now());
            world.shards.get(shard).goBackTo(world.now() - span);
        }
    }

    private void hideCalendar(Instance instance, String name, long span) {
        note(Kind.MISSING_CALENDAR, instance + " lacks " + name, span);
        if (world.setup.hasOutbox()) {
            // A row that cannot be applied holds up its session's timeouts.
            warn(span);
        }
        instance.calendars.remove(name);
        world.scheduler.after(span, () -> instance.calendars.put(name, world.almanac.latest(name)));
    }
}
