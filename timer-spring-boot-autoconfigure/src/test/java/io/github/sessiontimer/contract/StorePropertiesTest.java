package io.github.sessiontimer.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.GroupRooms;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.testing.RedisExtension;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.Size;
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
                        "keep-history=9s",
                        "keep-history=1h",
                        "max-rate=0.5",
                        "overdue.action=postpone",
                        "remember=0s")
                .set()
                .ofMaxSize(5)
                .map(chosen -> COMMON + String.join(" ", chosen));
    }

    @Provide
    Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(Random::nextLong);
    }

    @Property(tries = 50, seed = "1", shrinking = ShrinkingMode.OFF)
    void bothStoresAnswerAlikeAtEveryStepAndRedisEndsEmpty(
            @ForAll("settings") String settings, @ForAll("seeds") long seed) {
        play(settings, seed, false);
    }

    @Provide
    Arbitrary<String> stages() {
        String three = "stages[0].name=nudge stages[0].after=1s stages[1].name=warn stages[1].after=3s "
                + "stages[2].name=close stages[2].after=6s";
        return Arbitraries.of(
                three + " stages-from=start stages[0].every=1s stages[2].every=2s stages[2].times=3",
                three + " stages[1].every=1s stages[1].times=2",
                "timeout=1s every=2s",
                three,
                three + " stages-from=start",
                three + " stages-from=start jitter=1s",
                "stages-from=start",
                "");
    }

    @Property(tries = 60, seed = "4", shrinking = ShrinkingMode.OFF)
    void soTheyDoWhenEachTimerHasItsOwnStagesAndHours(
            @ForAll("settings") String settings, @ForAll("stages") String stages, @ForAll("seeds") long seed) {
        play(settings.replaceAll("stages\\S+", "") + " " + stages, seed, true);
    }

    private void play(String settings, long seed, boolean ownRules) {
        Twins twins = new Twins(namespace, clock, Definitions.timer(NAME, settings), redis);
        History history = new History(twins, new Random(seed), ownRules);

        history.play(60);
        assertThat(StoredEntries.of(RedisExtension.shared().uri(), namespace, NAME)
                        .differences())
                .isEmpty();
        history.end();

        assertThat(Leftovers.in(RedisExtension.shared().admin(), namespace)).isEmpty();
    }

    @Property(tries = 30, seed = "3", shrinking = ShrinkingMode.OFF)
    void aBacklogThatRedisClaimsInBulkGoesAsIfEachTimerWereClaimedAlone(@ForAll("seeds") long seed) {
        Twins twins = new Twins(namespace, clock, Definitions.timer(NAME, "retry.max-attempts=2"), redis);

        new BacklogHistory(twins, new Random(seed)).play(40);

        assertThat(twins.claims).hasSizeGreaterThanOrEqualTo(100);
        assertThat(Leftovers.in(RedisExtension.shared().admin(), namespace)).isEmpty();
    }

    @Property(tries = 12, seed = "6", shrinking = ShrinkingMode.OFF)
    void groupsTakeTheSameTurnsInBothStores(@ForAll("seeds") long seed, @ForAll boolean paced) {
        Twins twins = new Twins(namespace, clock, Definitions.timer(NAME, paced ? "max-rate=50" : ""), redis);

        new GroupsHistory(twins, new Random(seed)).play(80);

        assertThat(twins.claims).hasSizeGreaterThanOrEqualTo(10);
        assertThat(Leftovers.in(RedisExtension.shared().admin(), namespace)).isEmpty();
    }

    enum Kind {
        START,
        STOP,
        PAUSE,
        RESUME
    }

    record Message(long number, Kind kind) {
        Command<?> command(TimerDefinition timer, boolean restart) {
            OptionalLong sequence = OptionalLong.of(number);
            byte[] payload = sequence.toString().getBytes(UTF_8);
            return switch (kind) {
                case START -> new Command.Start(timer, 60_000_000, false, false, restart, sequence, payload);
                case STOP -> new Command.Stop(timer, sequence);
                case PAUSE -> new Command.Pause(timer, sequence);
                case RESUME -> new Command.Resume(timer, sequence);
            };
        }
    }

    @Provide
    Arbitrary<List<Message>> arrivals() {
        return arrivalsOf(Kind.START, Kind.STOP);
    }

    @Provide
    Arbitrary<List<Message>> arrivalsWithPauses() {
        return arrivalsOf(Kind.START, Kind.START, Kind.STOP, Kind.PAUSE, Kind.PAUSE, Kind.RESUME);
    }

    /** A chat's messages, each of which arrives once to three times, in any order. */
    private static Arbitrary<List<Message>> arrivalsOf(Kind... kinds) {
        return Combinators.combine(
                        Arbitraries.longs(),
                        Arbitraries.of(kinds),
                        Arbitraries.integers().between(1, 3))
                .as((number, kind, copies) -> Collections.nCopies(copies, new Message(number, kind)))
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
            Command<?> command = message.command(timer, restart);
            stores.forEach(store -> store.apply("a", command).join());
            deadlines.putIfAbsent(message.number(), Micros.of(clock.instant().plusSeconds(60)));
            clock.skip(ofSeconds(1));
        }
        clock.skip(ofMinutes(1));

        List<Long> startsAboveEveryStop = startsAboveEveryStop(arrivals);
        for (TimerStore store : stores) {
            List<Claim> claims = claim(store, timer);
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

    /** A pause holds a start with a higher number only if it finds that one running, so that case is left open. */
    @Property(tries = 500, seed = "5")
    void inAnyOrderThePauseOrResumeWithTheHighestNumberSinceTheLastStopDecides(
            @ForAll("arrivalsWithPauses") List<Message> arrivals, @ForAll boolean restart, @ForAll boolean lifetime) {
        TimerDefinition timer = Definitions.timer(NAME, lifetime ? "max-lifetime=1m" : "");
        List<Long> starts = startsAboveEveryStop(arrivals);
        Optional<Message> hold = arrivals.stream()
                .filter(message -> message.kind() != Kind.START)
                .max(Comparator.comparingLong(Message::number))
                .filter(message -> message.kind() == Kind.PAUSE);

        for (TimerStore store : List.of(new MemoryTimerStore(namespace, clock), redis)) {
            for (Message message : arrivals) {
                store.apply("a", message.command(timer, restart)).join();
                clock.skip(ofSeconds(1));
            }
            boolean paused = store.apply("a", new Command.Resume(timer)).join();
            clock.skip(ofMinutes(1));

            if (hold.isEmpty() || starts.isEmpty()) {
                assertThat(paused).isFalse();
            } else if (hold.get().number() > starts.get(0)) {
                assertThat(paused).isTrue();
            }
            assertThat(claim(store, timer))
                    .hasSize(starts.isEmpty() ? 0 : 1)
                    .allMatch(claim -> starts.contains(claim.sequence().orElseThrow()));
        }
    }

    /** What becomes of the timer between two messages. */
    enum Interlude {
        NOTHING,
        FIRES,
        FAILS,
        DIES,
        DIES_AND_IS_DISCARDED,
        LOSES_ITS_LEASE
    }

    @Property(tries = 300, seed = "4")
    void aStartAboveEveryStopIsDeliveredHoweverTheTimerFiresFailsOrDiesBetweenTheMessages(
            @ForAll("arrivals") List<Message> arrivals,
            @ForAll @Size(21) List<Interlude> interludes,
            @ForAll boolean restart,
            @ForAll boolean lifetime) {
        TimerDefinition timer = Definitions.timer(NAME, "remember=1d" + (lifetime ? " max-lifetime=1m" : ""));
        List<Long> startsAboveEveryStop = startsAboveEveryStop(arrivals);
        for (TimerStore store : List.of(new MemoryTimerStore(namespace, clock), redis)) {
            List<Claim> ended = new ArrayList<>();
            for (int i = 0; i < arrivals.size(); i++) {
                store.apply("a", arrivals.get(i).command(timer, restart)).join();
                clock.skip(ofSeconds(1));
                ended.addAll(play(interludes.get(i), store, timer));
            }
            List<Claim> last = play(Interlude.FIRES, store, timer);
            ended.addAll(last);

            assertThat(last)
                    .allMatch(claim ->
                            startsAboveEveryStop.contains(claim.sequence().orElseThrow()));
            assertThat(ended.stream()
                            .anyMatch(claim -> startsAboveEveryStop.contains(
                                    claim.sequence().orElseThrow())))
                    .isEqualTo(!startsAboveEveryStop.isEmpty());
            assertThat(ended)
                    .allSatisfy(claim -> assertThat(claim.payload())
                            .asString(UTF_8)
                            .isEqualTo(claim.sequence().toString()));
            assertThat(ended)
                    .map(claim -> List.of(claim.sequence(), claim.dueAt()))
                    .doesNotHaveDuplicates();
        }
    }

    /** Returns the claims that it has brought to an end. */
    private List<Claim> play(Interlude interlude, TimerStore store, TimerDefinition timer) {
        if (interlude == Interlude.NOTHING) {
            return List.of();
        }
        clock.skip(ofMinutes(1));
        List<Claim> claims = claim(store, timer);
        if (claims.isEmpty() || interlude == Interlude.LOSES_ITS_LEASE) {
            return List.of();
        }
        Ending ending = interlude == Interlude.FIRES
                ? new Ending.Handled(0)
                : new Ending.Failed("broken", interlude != Interlude.FAILS, OptionalLong.of(0), 0);
        store.poll(poll(timer)
                        .onlySettling(List.of(Twins.settlement(claims.get(0), ending)), Micros.of(clock.instant())))
                .join();
        if (interlude == Interlude.DIES_AND_IS_DISCARDED) {
            store.apply("a", new Command.Discard(timer, Long.MAX_VALUE)).join();
        }
        return interlude == Interlude.FAILS ? List.of() : claims;
    }

    private static Poll poll(TimerDefinition timer) {
        return new Poll(
                timer,
                0,
                Set.of("timeout"),
                List.of(),
                0,
                9,
                GroupRooms.UNLIMITED,
                "t",
                ofSeconds(9),
                Poll.MAX_BYTES,
                true,
                false);
    }

    /** A poll that recovers a lost lease leaves the claim to the next. */
    private static List<Claim> claim(TimerStore store, TimerDefinition timer) {
        Poll.Reply reply = store.poll(poll(timer)).join();
        return reply.claims().isEmpty() && reply.nextIn() == 0 ? claim(store, timer) : reply.claims();
    }

    private static List<Long> startsAboveEveryStop(List<Message> arrivals) {
        return arrivals.stream()
                .sorted(Comparator.comparingLong(Message::number).reversed())
                .takeWhile(message -> message.kind() != Kind.STOP)
                .filter(message -> message.kind() == Kind.START)
                .map(Message::number)
                .toList();
    }
}
