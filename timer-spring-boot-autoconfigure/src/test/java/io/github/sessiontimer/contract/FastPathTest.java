package io.github.sessiontimer.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Backdating;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.model.StartRules;
import io.github.sessiontimer.internal.model.Transition;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.Transaction;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.GroupRooms;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
import io.github.sessiontimer.testing.RedisExtension;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** Holds the Lua that starts, stops, claims and renews to the model: after each step, Redis has the model's very entry. */
@net.jqwik.api.Tag("store")
class FastPathTest {

    private static final String STAGES =
            "stages[0].name=warn stages[0].after=2s stages[1].name=close stages[1].after=3s";
    private static final long SECOND = 1_000_000;
    private static final Duration LEASE = Duration.ofHours(1);

    private final String namespace = UUID.randomUUID().toString();
    private final VirtualClock clock = new VirtualClock();
    private final AtomicInteger scripts = new AtomicInteger();
    private final RedisClient client =
            RedisClient.create(RedisExtension.shared().uri());
    private RedisCommands<byte[], byte[]> raw;
    private Backend backend;
    private TimerStore redis;
    private int calls;
    private int callsInOneTrip;

    @BeforeProperty
    void open() {
        raw = client.connect(ByteArrayCodec.INSTANCE).sync();
        // The proxy reads the clock once for each script.
        backend = Backend.onRedis(() -> {
            scripts.incrementAndGet();
            return clock.instant();
        });
        redis = backend.open(namespace, 1, List.of(Definitions.timer("a", ""), Definitions.timer("b", "")));
    }

    @AfterProperty
    void close() {
        redis.close();
        backend.close();
        client.shutdown();
        assertThat(callsInOneTrip).as("calls that took one trip, of %d", calls).isGreaterThan(calls / 2);
    }

    @Provide
    Arbitrary<String> settings() {
        return Arbitraries.of(
                        STAGES,
                        "stages-from=start",
                        "stages-from=start " + STAGES,
                        "max-lifetime=5s",
                        "keep-history=1h",
                        "overdue.action=postpone overdue.after=1h",
                        "remember=0s")
                .set()
                .ofMaxSize(3)
                .map(chosen -> "remember=6s " + String.join(" ", chosen));
    }

    @Provide
    Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(Random::nextLong);
    }

    @Property(tries = 60, seed = "1", shrinking = ShrinkingMode.OFF)
    void redisStoresWhatTheModelWould(
            @ForAll("settings") String first, @ForAll("settings") String second, @ForAll("seeds") long seed) {
        new Story(List.of(Definitions.timer("a", first), Definitions.timer("b", second)), new Random(seed)).play();
    }

    private final class Story {

        private final List<TimerDefinition> timers;
        private final Random random;
        private final String session = "é " + UUID.randomUUID();
        private final Map<String, Entry> model = new HashMap<>(Map.of("a", new Entry(), "b", new Entry()));
        private final TimerStore memory = new MemoryTimerStore(namespace, clock);
        private long number;

        Story(List<TimerDefinition> timers, Random random) {
            this.timers = timers;
            this.random = random;
            this.number = oneOf(Long.MIN_VALUE + 2, -40L, (1L << 32) - 40, (1L << 53) - 20, Long.MAX_VALUE - 200);
        }

        void play() {
            for (int i = 0; i < 40; i++) {
                clock.skip(Duration.ofNanos(1000L * random.nextInt(1_500_000)));
                if (random.nextInt(8) == 0) {
                    deliver(timers.get(random.nextInt(2)));
                } else {
                    call(change());
                }
                compare();
            }
            assertThat(historyIn(redis)).isEqualTo(historyIn(memory));
            call(Change.of(session, timers.stream().map(Command.Erase::new).toList()));
        }

        private void call(Change change) {
            Transaction transaction = new Transaction(now(), 0, timer -> model.get(timer.name()));
            List<Object> expected = transaction.apply(change);
            transaction.updates().forEach((timer, update) -> model.put(timer, update.entry()));
            memory.apply(change).join();
            scripts.set(0);
            assertThat(redis.apply(change).join()).isEqualTo(expected);
            calls++;
            callsInOneTrip += scripts.get() == 1 ? 1 : 0;
        }

        private void deliver(TimerDefinition timer) {
            Set<String> stages =
                    timer.stages().stream().map(TimerDefinition.Stage::name).collect(Collectors.toSet());
            Poll poll = new Poll(
                    timer,
                    0,
                    stages,
                    List.of(),
                    now(),
                    1,
                    GroupRooms.UNLIMITED,
                    "token",
                    LEASE,
                    Poll.MAX_BYTES,
                    true,
                    random.nextBoolean());
            List<Claim> claims = redis.poll(poll).join().claims();
            assertThat(memory.poll(poll).join().claims()).hasSameSizeAs(claims);
            for (Claim claim : claims) {
                apply(new Command.Claim(timer, "token", Micros.of(LEASE), poll.provisional()));
                compare();
                Lease.Renewal renewal = oneOf(Lease.Renewal.values());
                redis.renew(timer, 0, List.of(claim.lease()), LEASE.plusSeconds(1), renewal)
                        .join();
                Countdown head = model.get(timer.name()).head();
                head.lease = head.lease.renewed(now() + Micros.of(LEASE) + SECOND, renewal);
                compare();
                Settlement settlement = Twins.settlement(claim, new Ending.Handled(0));
                List.of(redis, memory)
                        .forEach(store -> store.poll(poll.onlySettling(List.of(settlement), now()))
                                .join());
                apply(settlement.command());
            }
        }

        private void apply(Command<?> command) {
            Transition transition = new Transition(
                    model.get(command.timer().name()), now(), 0, Caller.PLAIN.knowing(Twins.CALENDARS::get));
            transition.apply(command);
            model.put(command.timer().name(), transition.entry());
        }

        private void compare() {
            for (TimerDefinition timer : timers) {
                StoredEntries stored = StoredEntries.of(raw, namespace, timer.name());
                assertThat(remembered(stored.get(session))).isEqualTo(remembered(model.get(timer.name())));
                assertThat(stored.differences()).isEmpty();
            }
        }

        private Entry remembered(Entry entry) {
            return entry.isForgotten(now()) ? new Entry() : entry;
        }

        private List<?> historyIn(TimerStore store) {
            return store.search().history(session, timers).join().stream()
                    .map(note -> List.of(
                            note.at(), note.timer(), note.stage(), note.action(), note.detail(), note.sequence()))
                    .toList();
        }

        /** Most numbers are the highest so far, and some are late. */
        private Change change() {
            number += 1 + random.nextInt(2);
            long own = number - (random.nextInt(8) == 0 ? random.nextInt(4) : 0);
            boolean numbered = random.nextInt(3) > 0;
            TimerDefinition one = timers.get(random.nextInt(2));
            TimerDefinition other = timers.get(random.nextInt(2));
            List<Command<?>> commands = this.<List<Command<?>>>oneOf(
                            List.of(start(one)),
                            List.of(start(one)),
                            List.of(stop(one)),
                            List.of(stop(one), start(other)),
                            List.of(start(one), stop(other)),
                            List.of(stop(timers.get(0)), stop(timers.get(1)), start(one)),
                            List.of(start(one), start(other)))
                    .stream()
                    .<Command<?>>map(command -> numbered ? command.numbered(own) : command)
                    .<Command<?>>map(command -> command instanceof Command.Stop stop && random.nextBoolean()
                            ? new Command.MeasuredStop(stop)
                            : command)
                    .toList();
            OptionalLong asOf =
                    random.nextInt(8) == 0 ? OptionalLong.of(now() - random.nextInt(3_000_000)) : OptionalLong.empty();
            return Change.of(session, commands).by(new Caller(Twins.CALENDARS::get, asOf, null));
        }

        private Command<?> stop(TimerDefinition timer) {
            return random.nextInt(6) == 0
                    ? new Command.MakeWay(timer, random.nextBoolean())
                    : new Command.Stop(timer, OptionalLong.empty());
        }

        private Command<?> start(TimerDefinition timer) {
            boolean plain = random.nextInt(3) == 0;
            boolean absolute = random.nextInt(6) == 0;
            OwnStages stages = timer.staged() && random.nextInt(4) == 0
                    ? new OwnStages(Map.of(oneOf("warn", "close"), oneOf(OwnStages.SKIPPED, SECOND)))
                    : OwnStages.NONE;
            StartRules rules = new StartRules(
                    stages,
                    oneOf(null, null, null, "5 of 8"),
                    oneOf(null, "x", "x", "ÿ"),
                    oneOf(null, "trace"),
                    new Backdating(
                            random.nextInt(3) == 0
                                    ? OptionalLong.of(now() - random.nextInt(9_000_000))
                                    : OptionalLong.empty(),
                            random.nextInt(3) == 0 ? random.nextInt(6_000_000) : 0));
            return new Command.Start(
                    timer,
                    random.nextInt(5) * SECOND + (absolute ? now() - SECOND : 0),
                    absolute,
                    random.nextBoolean(),
                    random.nextInt(3) == 0,
                    OptionalLong.empty(),
                    plain ? null : oneOf(null, new byte[0], new byte[] {0, -1, 7}, new byte[1024]),
                    plain ? StartRules.of(timer) : rules);
        }

        private long now() {
            return Micros.of(clock.instant());
        }

        @SafeVarargs
        private <T> T oneOf(T... choices) {
            return choices[random.nextInt(choices.length)];
        }
    }
}
