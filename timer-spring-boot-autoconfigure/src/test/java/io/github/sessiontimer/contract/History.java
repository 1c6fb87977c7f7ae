package io.github.sessiontimer.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.DeadlineForecast;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.OpenTimeAnswers;
import io.github.sessiontimer.internal.store.OwnStages;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.StartRules;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws steps for {@link Twins}. Few sessions, small numbers and whole seconds make ties and conflicts common. */
final class History {

    private static final List<String> SESSIONS = List.of("a", "b", "c");
    private static final List<State> LISTED =
            List.of(State.PENDING, State.PAUSED, State.FIRING, State.RETRYING, State.DEAD);

    private final Twins twins;
    private final TimerDefinition timer;
    private final Set<String> everyStage;
    private final Random random;
    private final List<String> story = new ArrayList<>();

    /** Whether starts and stops may carry payloads and numbers. Without them, Redis takes its shortest paths. */
    private final boolean rich;

    /** Whether calls may choose stages and business hours. */
    private final boolean ownRules;

    History(Twins twins, Random random, boolean ownRules) {
        this.ownRules = ownRules;
        this.twins = twins;
        this.timer = twins.timer;
        this.everyStage =
                timer.stages().stream().map(TimerDefinition.Stage::name).collect(Collectors.toSet());
        this.random = random;
        this.rich = random.nextInt(3) > 0;
    }

    void play(int steps) {
        try {
            for (int i = 0; i < steps; i++) {
                step();
                twins.apply(forEverySession(new Command.Status(timer)));
                if (i % 4 == 0) {
                    twins.compareCountsAndDeadLetters();
                    twins.compareList(
                            oneOf(LISTED),
                            group(),
                            random.nextBoolean()
                                    ? OptionalLong.empty()
                                    : OptionalLong.of(Micros.of(twins.clock.instant()) + span() - 1_000_000));
                    twins.compareHistory(oneOf(SESSIONS));
                }
            }
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + "\nafter\n" + String.join("\n", story), e);
        }
    }

    /** Stops every timer, and polls once all has been remembered long enough. */
    void end() {
        twins.suspend(false);
        twins.apply(forEverySession(new Command.Stop(timer, OptionalLong.empty())));
        twins.clock.skip(Collections.max(List.of(timer.remember(), timer.keepFired(), timer.keepHistory())));
        twins.poll(everyStage, List.of(), 0);
    }

    private void step() {
        int kind = random.nextInt(20);
        if (kind < 6) {
            twins.apply(note(some(4, () -> new Twins.Call(oneOf(SESSIONS), call()))));
        } else if (kind < 11) {
            twins.clock.skip(note(ofSeconds(1 + random.nextInt(4))));
        } else if (kind < 17 || twins.claims.isEmpty()) {
            poll();
        } else if (kind < 19) {
            twins.renew(note(recentClaim()), note(random.nextBoolean()));
        } else {
            twins.suspend(note(random.nextInt(4) == 0));
        }
    }

    private void poll() {
        List<Settlement> settlements = twins.claims.isEmpty() || random.nextInt(3) == 0
                ? List.of()
                : some(3, this::recentClaim).stream()
                        .distinct()
                        .map(this::settlement)
                        .toList();
        boolean picky = timer.staged() && !timer.ordered() && timer.maxRate() == 0;
        Set<String> stages =
                picky && random.nextBoolean() ? Set.of(oneOf(timer.stages()).name()) : everyStage;
        // Among several stages or leases that ran out, the stores may choose differently. Such a poll takes all or
        // none.
        int few = picky || twins.leases() > 1 ? 9 : 1;
        twins.poll(note(stages), note(settlements), note(oneOf(List.of(0, few, 9))));
    }

    private List<Command<?>> call() {
        List<Command<?>> commands = new ArrayList<>(some(ownRules ? 3 : 2, this::command));
        if (ownRules && random.nextInt(8) == 0) {
            commands.add(0, new Command.AsOf(timer, OpenTimeAnswers.none(now() - span())));
        }
        return commands;
    }

    private Command<?> command() {
        return switch (random.nextInt(17)) {
            case 7, 8, 9 -> reschedule();
            case 10 -> new Command.FireNow(timer);
            case 0, 1 -> new Command.Stop(timer, number());
            case 2 -> new Command.Pause(timer);
            case 3, 4 -> new Command.Resume(timer);
            case 5 -> new Command.Replay(timer);
            case 6 -> random.nextBoolean() ? new Command.Discard(timer) : new Command.Status(timer);
            case 16 -> new Command.StopInGroup(timer, "x");
            default -> start();
        };
    }

    private Command<?> start() {
        boolean absolute = random.nextInt(4) == 0;
        String trace = rich && random.nextBoolean() ? "trace " + story.size() : null;
        StartRules rules = new StartRules(stages(), hours(), group(), trace, DeadlineForecast.NONE);
        Command.Start start = new Command.Start(
                timer,
                time(absolute),
                absolute,
                random.nextBoolean(),
                random.nextInt(3) == 0,
                number(),
                payload(),
                rules);
        if (rules.hours() == null || absolute || random.nextBoolean()) {
            return start;
        }
        long due = Micros.of(
                Twins.CALENDARS.get(rules.hours()).plus(twins.clock.instant(), Micros.toDuration(start.time())));
        return start.withForecast(
                random.nextBoolean()
                        ? new DeadlineForecast(now() - 7, now(), due - 7, true)
                        : new DeadlineForecast(now() - 7, now() - random.nextInt(2), due, false));
    }

    private Command<?> reschedule() {
        boolean absolute = random.nextInt(6) == 0;
        OptionalLong time = absolute || random.nextInt(3) == 0 ? OptionalLong.of(time(absolute)) : OptionalLong.empty();
        return new Command.Reschedule(
                timer, time, absolute, stages(), random.nextBoolean() ? hours() : null, group(), payload());
    }

    private OwnStages stages() {
        Map<String, Long> afters = new HashMap<>();
        for (TimerDefinition.Stage stage : timer.stages()) {
            if (ownRules && random.nextInt(3) == 0) {
                afters.put(stage.name(), random.nextInt(3) == 0 ? OwnStages.SKIPPED : 2 * span());
            }
        }
        OwnStages stages = new OwnStages(afters);
        return everyStage.stream().allMatch(stages::skips) ? OwnStages.NONE : stages;
    }

    private String hours() {
        return ownRules && random.nextBoolean() ? oneOf(List.of("5 of 8", "2 of 3")) : null;
    }

    private byte[] payload() {
        return rich && random.nextBoolean() ? "x".repeat(random.nextInt(5)).getBytes(UTF_8) : null;
    }

    private long time(boolean absolute) {
        return span() + (absolute ? now() - 1_000_000 : 0);
    }

    private long now() {
        return Micros.of(twins.clock.instant());
    }

    private Settlement settlement(Claim claim) {
        Lease lease = claim.lease();
        TimerDefinition.Stage next = timer.stageAfter(claim.stage());
        return switch (random.nextInt(8)) {
            case 0 -> new Settlement.Finish(lease, false);
            case 1 -> new Settlement.Defer(lease, span(), random.nextBoolean());
            case 2 -> new Settlement.Retry(lease, span());
            case 3 ->
                random.nextInt(4) == 0
                        ? new Settlement.KeepingStage(new Settlement.Bury(lease, "no hours"))
                        : new Settlement.Bury(lease, "broken");
            case 4 -> new Settlement.Release(lease, claim.fresh());
            default ->
                next == null ? new Settlement.Finish(lease, true) : new Settlement.Advance(lease, next.name(), span());
        };
    }

    /** Numbers rise as the story goes on, but not in order. */
    private OptionalLong number() {
        return rich && random.nextInt(4) > 0
                ? OptionalLong.of(story.size() / 4 + random.nextInt(8) - 8L)
                : OptionalLong.empty();
    }

    private String group() {
        return rich && random.nextBoolean() ? oneOf(List.of("x", "y")) : null;
    }

    private long span() {
        return random.nextInt(4) * 1_000_000L;
    }

    private Claim recentClaim() {
        return twins.claims.get(random.nextInt(Math.min(3, twins.claims.size())));
    }

    private static List<Twins.Call> forEverySession(Command<?> command) {
        return SESSIONS.stream().map(id -> new Twins.Call(id, List.of(command))).toList();
    }

    private <T> List<T> some(int most, Supplier<T> draw) {
        return Stream.generate(draw).limit(1 + random.nextInt(most)).toList();
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private <T> T note(T drawn) {
        story.add(String.valueOf(drawn).replace(timer.toString(), timer.name()));
        return drawn;
    }
}
