package io.github.sessiontimer.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws steps for {@link Twins} on a backlog that is large enough for Redis to claim it in bulk. */
final class BacklogHistory {

    private static final int PAGE = 100;
    private static final List<String> SESSIONS =
            IntStream.range(0, 9 * PAGE).mapToObj(n -> "s\"é" + n).toList();

    private final Twins twins;
    private final TimerDefinition timer;
    private final Set<String> stages;
    private final Random random;

    BacklogHistory(Twins twins, Random random) {
        this.twins = twins;
        this.timer = twins.timer;
        this.stages = Set.of(timer.firstStage().name());
        this.random = random;
    }

    void play(int steps) {
        int deadlines = 1 + random.nextInt(5);
        applyToAll(() -> start(random.nextInt(deadlines), false, null));
        twins.clock.skip(ofMillis(1));
        for (int i = 0; i < steps; i++) {
            step();
            twins.compareCountsAndDeadLetters();
        }
        applyToAll(() -> new Command.Status(timer));
        applyToAll(() -> new Command.Stop(timer, OptionalLong.empty()));
    }

    private void step() {
        int kind = twins.claims.isEmpty() ? 0 : random.nextInt(20);
        if (kind < 11) {
            twins.poll(
                    stages,
                    twins.claims.isEmpty() ? List.of() : acknowledgements(),
                    random.nextInt(2) * Poll.MAX_WEIGHT / Poll.RECORD_WEIGHT);
        } else if (kind < 16) {
            twins.apply(Stream.generate(() -> new Twins.Call(session(), List.of(command())))
                    .limit(1 + random.nextInt(4))
                    .toList());
        } else if (kind < 17) {
            twins.renew(recentClaim(), random.nextBoolean() ? Lease.Renewal.BEGIN : Lease.Renewal.EXTEND);
        } else if (kind < 18) {
            twins.poll(stages, List.of(setback(recentClaim())), 0);
        } else {
            twins.clock.skip(ofMillis(random.nextInt(2500)));
        }
    }

    /** Neighbours, out of order and with a few left out, which may span two claims or have been sent before. */
    private List<Settlement> acknowledgements() {
        int from = random.nextInt(Math.min(3 * PAGE, twins.claims.size()));
        int to = Math.min(from + random.nextInt(random.nextBoolean() ? PAGE : 6), twins.claims.size());
        List<Settlement> settlements = new ArrayList<>();
        for (Claim claim : twins.claims.subList(from, to)) {
            if (random.nextInt(8) > 0) {
                settlements.add(Twins.settlement(claim, new Ending.Handled(0)));
            }
        }
        Collections.shuffle(settlements, random);
        return settlements;
    }

    private Settlement setback(Claim claim) {
        return Twins.settlement(
                claim,
                switch (random.nextInt(3)) {
                    case 0 -> new Ending.Failed("again", false, OptionalLong.of(1_000_000), 0);
                    case 1 -> new Ending.Snoozed(0);
                    default -> new Ending.Released(false);
                });
    }

    private Command<?> command() {
        return switch (random.nextInt(6)) {
            case 0, 1 -> new Command.Stop(timer, OptionalLong.empty());
            case 2 -> new Command.Status(timer);
            case 3 -> start(0, random.nextBoolean(), "cart".getBytes(UTF_8));
            default -> start(random.nextInt(2) * 1_000_000L, random.nextBoolean(), null);
        };
    }

    private Command<?> start(long span, boolean restart, byte[] payload) {
        return new Command.Start(timer, span, false, false, restart, OptionalLong.empty(), payload);
    }

    private String session() {
        return random.nextBoolean() ? recentClaim().lease().sessionId() : SESSIONS.get(random.nextInt(SESSIONS.size()));
    }

    private Claim recentClaim() {
        return twins.claims.get(random.nextInt(Math.min(3 * PAGE, twins.claims.size())));
    }

    private void applyToAll(Supplier<Command<?>> command) {
        twins.apply(SESSIONS.stream()
                .map(id -> new Twins.Call(id, List.of(command.get())))
                .toList());
    }
}
