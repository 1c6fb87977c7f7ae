package io.github.sessiontimer.contract;

import static java.time.Duration.ofMillis;

import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.StartRules;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.GroupRooms;
import io.github.sessiontimer.internal.store.poll.Settlement;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws steps for {@link Twins} on backlogs of several groups, with polls that have room for only a part of them. */
final class GroupsHistory {

    private static final List<String> GROUPS = List.of("", "a", "a b", "big", "é\"\0");
    private static final List<String> SESSIONS =
            IntStream.range(0, 300).mapToObj(n -> "s" + n).toList();

    private final Twins twins;
    private final TimerDefinition timer;
    private final Random random;

    GroupsHistory(Twins twins, Random random) {
        this.twins = twins;
        this.timer = twins.timer;
        this.random = random;
    }

    void play(int steps) {
        twins.apply(SESSIONS.stream()
                .map(id -> new Twins.Call(id, List.of(start())))
                .toList());
        for (int i = 0; i < steps; i++) {
            int settled = twins.claims.size();
            twins.groupRooms = new GroupRooms(1 + random.nextInt(20), someGroups(3), someGroups(4));
            twins.poll(
                    Set.of(TimerDefinition.ONLY_STAGE), List.of(), 1 + random.nextInt(random.nextBoolean() ? 3 : 20));
            List<Claim> claimed = twins.claims.subList(0, twins.claims.size() - settled);
            twins.poll(
                    Set.of(TimerDefinition.ONLY_STAGE),
                    claimed.stream().map(this::settlement).toList(),
                    0);
            Command<?> command = random.nextBoolean() ? start() : new Command.Stop(timer, OptionalLong.empty());
            twins.apply(List.of(new Twins.Call(SESSIONS.get(random.nextInt(SESSIONS.size())), List.of(command))));
            twins.clock.skip(ofMillis(random.nextInt(100)));
        }
        twins.compareCountsAndDeadLetters();
        twins.apply(SESSIONS.stream()
                .map(id -> new Twins.Call(id, List.of(new Command.Erase(timer))))
                .toList());
        twins.poll(Set.of(TimerDefinition.ONLY_STAGE), List.of(), 1);
    }

    private Map<String, Integer> someGroups(int bound) {
        return GROUPS.stream()
                .filter(group -> random.nextInt(3) == 0)
                .collect(Collectors.toMap(group -> group, group -> random.nextInt(bound)));
    }

    private Settlement settlement(Claim claim) {
        return Twins.settlement(
                claim,
                switch (random.nextInt(5)) {
                    case 0 -> new Ending.Failed("again", false, OptionalLong.of(random.nextInt(500_000)), 0);
                    case 1 -> new Ending.Released(false);
                    default -> new Ending.Handled(0);
                });
    }

    private Command<?> start() {
        String group = random.nextBoolean() ? "big" : GROUPS.get(random.nextInt(GROUPS.size()));
        StartRules rules = new StartRules(OwnStages.NONE, null, group.isEmpty() ? null : group, null);
        long span = random.nextInt(group.equals("big") ? 2 : 8) * 1_000_000L;
        return new Command.Start(timer, span, false, false, true, OptionalLong.empty(), null, rules);
    }
}
