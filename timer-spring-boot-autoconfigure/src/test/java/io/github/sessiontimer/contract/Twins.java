package io.github.sessiontimer.contract;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Blob;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.GroupRooms;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Both stores on one clock. Each step is made on both, and fails unless they answer alike. */
final class Twins {

    private static final Duration LEASE = ofSeconds(4);

    final VirtualClock clock;
    final TimerDefinition timer;

    /** Every claim so far, the newest first, whether it is still held or not. */
    final List<Claim> claims = new ArrayList<>();

    /** What the polls from now on have. */
    GroupRooms groupRooms = GroupRooms.UNLIMITED;

    private final TimerStore memory;
    private final TimerStore redis;
    private int polls;

    Twins(String namespace, VirtualClock clock, TimerDefinition timer, TimerStore redis) {
        this.clock = clock;
        this.timer = timer;
        this.memory = new MemoryTimerStore(namespace, clock);
        this.redis = redis;
    }

    record Call(String session, List<Command<?>> commands, OptionalLong asOf, String heldToken) {

        Call(String session, List<Command<?>> commands) {
            this(session, commands, OptionalLong.empty(), null);
        }

        Change change() {
            return Change.of(session, commands).by(new Caller(CALENDARS::get, asOf, heldToken));
        }
    }

    /** Is open for five seconds of every eight, and the other for two of every three, in the first hours of the clock. */
    static final Map<String, BusinessHours> CALENDARS = Map.of("5 of 8", blinking(5, 8), "2 of 3", blinking(2, 3));

    private static BusinessHours blinking(int open, int period) {
        BusinessHours.Builder hours = BusinessHours.in(ZoneOffset.UTC);
        DayOfWeek day = VirtualClock.ORIGIN.atZone(ZoneOffset.UTC).getDayOfWeek();
        for (int second = 0; second < 20 * 3600; second += period) {
            hours.open(day, LocalTime.ofSecondOfDay(second), LocalTime.ofSecondOfDay(second + open));
        }
        return hours.build();
    }

    /** Makes the calls without waiting for each, so that Redis gets them in batches. */
    void apply(List<Call> calls) {
        alike(
                "results",
                store -> Contract.joinAll(
                        calls.stream().map(call -> store.apply(call.change())).toList()));
    }

    static Settlement settlement(Claim claim, Ending ending) {
        return new Settlement(claim, ending, Caller.PLAIN.knowing(CALENDARS::get));
    }

    /** A poller that is wrong about the time has each settlement go the long way. */
    private void poll(
            Set<String> stages, List<Settlement> settlements, int room, boolean knowsTime, boolean provisional) {
        long storeTime = knowsTime ? Micros.of(clock.instant()) : 0;
        Poll poll = new Poll(
                timer,
                0,
                stages,
                settlements,
                storeTime,
                room,
                room == 0 ? GroupRooms.UNLIMITED : groupRooms,
                "t" + ++polls,
                LEASE,
                Poll.MAX_BYTES,
                true,
                provisional);
        Poll.Reply expected = memory.poll(poll).join();
        Poll.Reply actual = redis.poll(poll).join();
        assertThat(actual.results()).as("settlements").isEqualTo(expected.results());

        assertThat(describe(actual)).as("claims").isEqualTo(describe(expected));
        assertThat(Set.copyOf(actual.buried())).as("buried").isEqualTo(Set.copyOf(expected.buried()));
        assertThat(actual.nextIn()).as("next poll").isIn(expected.nextIn(), 0L);
        if (actual.nextIn() > 0) {
            assertThat(actual.groups() == Poll.Groups.PASSED_OVER)
                    .as("passed over")
                    .isEqualTo(expected.groups() == Poll.Groups.PASSED_OVER);
        }
        assertThat(actual.claims()).allMatch(claim -> claim.dueAt() <= actual.now());
        claims.addAll(0, actual.claims());
    }

    /** Settles first, as Redis makes a settlement whose entry has changed only after the same poll's claims. */
    void poll(Set<String> stages, List<Settlement> settlements, int room) {
        poll(stages, settlements, 0, polls % 5 != 0, false);
        poll(stages, List.of(), room, true, polls % 7 == 0);
    }

    void renew(Claim claim, Lease.Renewal renewal) {
        alike(
                "lost",
                store -> store.renew(timer, 0, List.of(claim.lease()), LEASE, renewal)
                        .join());
    }

    void suspend(boolean suspended) {
        List.of(memory, redis)
                .forEach(store -> store.suspend(timer, 0, suspended).join());
    }

    void compareCountsAndDeadLetters() {
        alike("counts", store -> store.counts(timer).join());
        alike(
                "due by group",
                store -> store.search().backlog(timer, 0).join().entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                each -> each.getKey().isEmpty()
                                        ? each.getValue().due()
                                        : each.getValue())));
        alike("counts of many", store -> store.counts(0, List.of(timer)).join());
        Set<String> stages =
                timer.stages().stream().map(TimerDefinition.Stage::name).collect(Collectors.toSet());
        List<WatchedTimer> watched = List.of(new WatchedTimer(timer, stages));
        // Redis may have something to sweep that the store in memory has forgotten in passing.
        assertThat(redis.lookAhead(0, watched).join())
                .as("look")
                .isIn(memory.lookAhead(0, watched).join(), List.of(0L));
        alike(
                "dead letters",
                store -> store.search().deadLetters(timer, 0, 0, 50).join().stream()
                        .map(letter -> List.of(
                                letter.eventId(),
                                letter.failedAt(),
                                letter.attempts(),
                                letter.error(),
                                letter.payload().map(Arrays::toString)))
                        .toList());
    }

    /** Reads a list two entries at a time. */
    void compareList(TimerStatus.State state, String group, OptionalLong dueBefore) {
        compareList(new TimerSearch.Selection(timer, state, group, dueBefore));
        if (timer.stagesFromStart() && (state == TimerStatus.State.PENDING || state == TimerStatus.State.PAUSED)) {
            timer.stages()
                    .forEach(stage ->
                            compareList(new TimerSearch.Selection(timer, state, group, dueBefore, stage.storedAs())));
        }
    }

    private void compareList(TimerSearch.Selection selection) {
        alike(
                "the list of " + selection.state() + " in " + selection.group() + " before " + selection.dueBefore()
                        + " by " + selection.stage(),
                store -> {
                    List<TimerSearch.Found> found = new ArrayList<>();
                    TimerSearch.Position after = null;
                    do {
                        TimerSearch.Listing listing =
                                store.search().list(selection, 0, after, 2).join();
                        found.addAll(listing.found());
                        after = listing.resumeAfter();
                    } while (after != null);
                    store.search()
                            .count(selection, 0)
                            .join()
                            .ifPresent(count -> assertThat(found).hasSize((int) count));
                    // Tickets have the same order in both stores, but not the same values.
                    return found.stream()
                            .map(each -> Arrays.asList(
                                    each.position().time(),
                                    each.sessionId(),
                                    each.status(),
                                    each.group(),
                                    each.since(),
                                    each.error()))
                            .toList();
                });
    }

    void compareHistory(String sessionId) {
        alike(
                "history",
                store -> store.search().history(sessionId, List.of(timer)).join().stream()
                        .map(entry ->
                                List.of(entry.at(), entry.stage(), entry.action(), entry.detail(), entry.sequence()))
                        .toList());
    }

    private void alike(String what, Function<TimerStore, Object> step) {
        assertThat(step.apply(redis)).as(what).isEqualTo(step.apply(memory));
    }

    private static Entry withoutStoreDetails(Entry entry) {
        Entry copy = entry.copy();
        Stream.concat(copy.countdowns().stream(), Stream.ofNullable(copy.successor))
                .forEach(countdown -> {
                    countdown.ticket = Long.signum(countdown.ticket);
                    countdown.payload = countdown.payload == null ? null : Blob.of("");
                    countdown.error = countdown.error == null ? null : Blob.of("");
                });
        return copy;
    }

    private static List<String> describe(Poll.Reply reply) {
        return reply.claims().stream()
                .map(claim ->
                        claim.lease() + " " + withoutStoreDetails(claim.entry()) + Arrays.toString(claim.payload()))
                .sorted()
                .toList();
    }
}
