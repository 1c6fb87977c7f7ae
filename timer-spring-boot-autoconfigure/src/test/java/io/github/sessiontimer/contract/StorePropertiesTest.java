package io.github.sessiontimer.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import io.github.sessiontimer.testing.RedisExtension;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import net.jqwik.api.lifecycle.BeforeTry;

/** Seeded, so that every run plays the same histories. To look further, change a seed or raise the tries. */
@net.jqwik.api.Tag("store")
class StorePropertiesTest {

    private static final String NAME = "idle";
    private static final String COMMON = "retry.max-attempts=2 overdue.after=2s remember=6s ";

    private final String namespace = UUID.randomUUID().toString();
    private final VirtualClock clock = new VirtualClock();
    private Backend backend;
    private TimerStore redis;

    @BeforeProperty
    void open() {
        backend = Backend.onRedis(clock);
        redis = backend.open(namespace, 1, List.of(Definitions.timer(NAME, "")));
    }

    @BeforeTry
    void empty() {
        RedisCommands<String, String> admin = RedisExtension.shared().admin();
        List<String> keys = admin.keys("session-timer:" + namespace + ":*");
        if (!keys.isEmpty()) {
            admin.del(keys.toArray(String[]::new));
        }
    }

    @AfterProperty
    void close() {
        redis.close();
        backend.close();
    }

    @Provide
    Arbitrary<String> settings() {
        return Arbitraries.of(
                        "stages[0].name=warn stages[0].after=1s stages[1].name=close stages[1].after=1s",
                        "ordered=true",
                        "max-lifetime=5s",
                        "keep-fired=8s",
                        "max-rate=0.5",
                        "overdue.action=postpone",
                        "remember=0s")
                .set()
                .ofMaxSize(4)
                .map(chosen -> COMMON + String.join(" ", chosen));
    }

    @Provide
    Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(Random::nextLong);
    }

    @Property(tries = 50, seed = "1", shrinking = ShrinkingMode.OFF)
    void bothStoresAnswerAlikeAtEveryStepAndRedisEndsEmpty(
            @ForAll("settings") String settings, @ForAll("seeds") long seed) {
        History history =
                new History(new Twins(namespace, clock, Definitions.timer(NAME, settings), redis), new Random(seed));

        history.play(60);
        history.end();

        assertThat(Leftovers.in(RedisExtension.shared().admin(), namespace)).isEmpty();
    }

    @Property(tries = 30, seed = "3", shrinking = ShrinkingMode.OFF)
    void aBacklogThatRedisClaimsInRunsGoesAsIfEachTimerHadItsLease(@ForAll("seeds") long seed) {
        Twins twins = new Twins(namespace, clock, Definitions.timer(NAME, "retry.max-attempts=2"), redis);

        new BacklogHistory(twins, new Random(seed)).play(40);

        assertThat(twins.claims).anyMatch(claim -> claim.lease().position() > 0);
        assertThat(Leftovers.in(RedisExtension.shared().admin(), namespace)).isEmpty();
    }

    @Example
    void aDeadlineThatSortsIntoARunLeavesItsTimersFiring() {
        TimerDefinition timer = Definitions.timer(NAME, "");
        Twins twins = new Twins(namespace, clock, timer, redis);
        List<Command<?>> start = List.of(new Command.Start(timer, 0, false, false, false, OptionalLong.empty(), null));
        List<Command<?>> stop = List.of(new Command.Stop(timer, OptionalLong.empty()));
        twins.apply(IntStream.range(100, 200)
                .mapToObj(n -> new Twins.Call("s" + n, start))
                .toList());
        twins.poll(Set.of("timeout"), List.of(), 100);

        // The first call leaves alone, and the others share a batch.
        twins.apply(List.of(new Twins.Call("other", stop), new Twins.Call("a", start), new Twins.Call("s199", stop)));

        twins.poll(Set.of("timeout"), List.of(), 100);
        assertThat(twins.claims.get(0).lease().sessionId()).isEqualTo("a");
    }

    @Example
    void aRunStaysOneWhileOtherDeliveriesOfItsPollEnd() {
        TimerDefinition timer = Definitions.timer(NAME, "");
        Twins twins = new Twins(namespace, clock, timer, redis);
        twins.apply(IntStream.range(100, 220)
                .mapToObj(n -> new Twins.Call(
                        "s" + n,
                        List.of(new Command.Start(
                                timer, 0, false, false, false, OptionalLong.empty(), n == 105 ? new byte[1] : null))))
                .toList());
        twins.poll(Set.of("timeout"), List.of(), 120);
        List<Settlement> settlements = twins.claims.stream()
                .map(Claim::lease)
                .filter(lease -> lease.sessionId().compareTo("s110") < 0)
                .<Settlement>map(lease -> lease.sessionId().equals("s103")
                        ? new Settlement.Retry(lease, 1)
                        : new Settlement.Finish(lease, true))
                .toList();

        twins.poll(Set.of("timeout"), settlements, 0);

        twins.compareCountsAndDeadLetters();
        assertThat(RedisExtension.shared().admin().hget("session-timer:" + namespace + ":{0-552}:meta", "idle:runs"))
                .startsWith("t1 110 ");
    }

    record Message(long number, boolean starts) {}

    /** A chat's messages, each of which arrives once to three times, in any order. */
    @Provide
    Arbitrary<List<Message>> arrivals() {
        return Combinators.combine(
                        Arbitraries.longs(),
                        Arbitraries.of(true, false),
                        Arbitraries.integers().between(1, 3))
                .as((number, starts, copies) -> Collections.nCopies(copies, new Message(number, starts)))
                .list()
                .uniqueElements(copies -> copies.get(0).number())
                .ofMinSize(1)
                .ofMaxSize(7)
                .flatMap(chat ->
                        Arbitraries.shuffle(chat.stream().flatMap(List::stream).toList()));
    }

    @Property(tries = 150, seed = "2")
    void inAnyOrderTheTimerRunsExactlyIfAStartIsAboveEveryStopAndIsTimedFromSuchAStart(
            @ForAll("arrivals") List<Message> arrivals, @ForAll boolean restart, @ForAll boolean lifetime) {
        TimerDefinition timer = Definitions.timer(NAME, lifetime ? "max-lifetime=1m" : "");
        List<TimerStore> stores = List.of(new MemoryTimerStore(namespace, clock), redis);
        Map<Long, Long> deadlines = new HashMap<>();
        for (Message message : arrivals) {
            OptionalLong number = OptionalLong.of(message.number());
            byte[] payload = number.toString().getBytes(UTF_8);
            Command<?> command = message.starts()
                    ? new Command.Start(timer, 60_000_000, false, false, restart, number, payload)
                    : new Command.Stop(timer, number);
            stores.forEach(store -> store.apply("a", command).join());
            deadlines.putIfAbsent(message.number(), Micros.of(clock.instant().plusSeconds(60)));
            clock.skip(ofSeconds(1));
        }
        clock.skip(ofMinutes(1));

        List<Long> startsAboveEveryStop = arrivals.stream()
                .sorted(Comparator.comparingLong(Message::number).reversed())
                .takeWhile(Message::starts)
                .map(Message::number)
                .toList();
        for (TimerStore store : stores) {
            List<Claim> claims = store.poll(new Poll(timer, 0, Set.of("timeout"), List.of(), 9, "t", ofSeconds(9)))
                    .join()
                    .claims();
            assertThat(claims).hasSize(startsAboveEveryStop.isEmpty() ? 0 : 1);
            for (Claim claim : claims) {
                assertThat(claim.sequence().orElseThrow()).isIn(startsAboveEveryStop);
                assertThat(claim.dueAt())
                        .isIn(startsAboveEveryStop.stream().map(deadlines::get).toList());
                assertThat(claim.payload())
                        .asString(UTF_8)
                        .isEqualTo(claim.sequence().toString());
            }
        }
    }
}
