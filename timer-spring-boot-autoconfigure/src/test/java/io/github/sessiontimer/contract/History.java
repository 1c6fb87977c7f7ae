package io.github.sessiontimer.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.definition.StagePlan;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Backdating;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.model.StartRules;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.Settlement;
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
            twins.apply(note(some(4, this::call)));
        } else if (kind < 11) {
            twins.clock.skip(note(ofSeconds(1 + random.nextInt(4))));
        } else if (kind < 17 || twins.claims.isEmpty()) {
            poll();
        } else if (kind < 19) {
            twins.renew(note(recentClaim()), note(oneOf(List.of(Lease.Renewal.values()))));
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
        boolean picky = timer.staged();
        Set<String> stages =
                picky && random.nextBoolean() ? Set.of(oneOf(timer.stages()).name()) : everyStage;
        twins.poll(note(stages), note(settlements), note(oneOf(List.of(0, 1, 9))));
    }

    private Twins.Call call() {
        boolean fromHandler = !twins.claims.isEmpty() && random.nextInt(4) == 0;
        return new Twins.Call(
                oneOf(SESSIONS),
                some(ownRules ? 3 : 2, this::command),
                ownRules && random.nextInt(8) == 0 ? OptionalLong.of(now() - span()) : OptionalLong.empty(),
                fromHandler ? recentClaim().lease().token() : null);
    }

    private Command<?> command() {
        return switch (random.nextInt(20)) {
            case 7, 8, 9 -> reschedule();
            case 10 -> new Command.FireNow(timer);
            case 0, 1 -> new Command.Stop(timer, number());
            case 2 -> new Command.Pause(timer, random.nextBoolean() ? number() : OptionalLong.empty());
            case 3, 4 -> new Command.Resume(timer, random.nextBoolean() ? number() : OptionalLong.empty());
            case 5 -> new Command.Replay(timer, now() - span());
            case 6 -> random.nextBoolean() ? new Command.Discard(timer, now() - span()) : new Command.Status(timer);
            case 17 ->
                random.nextInt(3) == 0 ? new Command.Erase(timer) : new Command.MakeWay(timer, random.nextBoolean());
            case 16 -> new Command.StopInGroup(timer, "x");
            default -> start();
        };
    }

    private Command<?> start() {
        boolean absolute = random.nextInt(4) == 0;
        String trace = rich && random.nextBoolean() ? "trace " + story.size() : null;
        StartRules rules = new StartRules(
                stages(),
                hours(),
                group(),
                trace,
                ownRules && random.nextInt(4) == 0
                        ? new Backdating(
                                random.nextBoolean() ? OptionalLong.of(now() - span()) : OptionalLong.empty(), span())
                        : Backdating.NONE);
        return new Command.Start(
                timer,
                time(absolute),
                absolute,
                random.nextBoolean(),
                random.nextInt(3) == 0,
                number(),
                payload(),
                rules);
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
        return everyStage.stream().allMatch(new StagePlan(timer, stages)::skips) ? OwnStages.NONE : stages;
    }

    private String hours() {
        return ownRules && random.nextBoolean() ? oneOf(List.of("5 of 8", "2 of 3")) : null;
    }

    private byte[] payload() {
        return rich && random.nextBoolean()
                ? "x".repeat(oneOf(List.of(0, 3, 100, 1100, 1200))).getBytes(UTF_8)
                : null;
    }

    private long time(boolean absolute) {
        return span() + (absolute ? now() - 1_000_000 : 0);
    }

    private long now() {
        return Micros.of(twins.clock.instant());
    }

    private Settlement settlement(Claim claim) {
        return Twins.settlement(
                claim,
                switch (random.nextInt(10)) {
                    case 0 -> new Ending.Overdue(span());
                    case 1 -> new Ending.Snoozed(span());
                    case 2 -> new Ending.Failed("again", false, OptionalLong.of(span()), 0);
                    case 3, 4 ->
                        new Ending.Failed("broken ".repeat(oneOf(List.of(1, 20))), true, OptionalLong.empty(), 0);
                    case 5 -> new Ending.Released(random.nextBoolean());
                    case 6 -> new Ending.WithoutCalendar(new Ending.Handled(0), "no hours", 0);
                    case 7 -> new Ending.Missed();
                    default -> new Ending.Handled(span());
                });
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
