package io.github.sessiontimer.contract;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.OpenTimeAnswers;
import io.github.sessiontimer.internal.store.OpenTimeNeededException;
import io.github.sessiontimer.internal.store.OpenTimeQuestion;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerSearch;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.WatchedTimer;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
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

/** Both stores on one clock. Each step is made on both, and fails unless they answer alike. */
final class Twins {

    private static final Duration LEASE = ofSeconds(4);

    final VirtualClock clock;
    final TimerDefinition timer;

    /** Every claim so far, the newest first, whether it is still held or not. */
    final List<Claim> claims = new ArrayList<>();

    private final TimerStore memory;
    private final TimerStore redis;
    private int polls;

    Twins(String namespace, VirtualClock clock, TimerDefinition timer, TimerStore redis) {
        this.clock = clock;
        this.timer = timer;
        this.memory = new MemoryTimerStore(namespace, clock);
        this.redis = redis;
    }

    record Call(String session, List<Command<?>> commands) {}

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

    /**
     * Makes the calls without waiting for each, so that Redis gets them in batches. Those that come back with questions
     * are made again with the answers, after the others.
     */
    void apply(List<Call> calls) {
        Function<TimerStore, List<Object>> step = store -> Contract.joinAll(calls.stream()
                .map(call -> store.apply(call.session(), call.commands()).handle(Twins::resultsOrQuestions))
                .toList());
        List<Object> results = step.apply(memory);
        assertThat(step.apply(redis)).as("results").isEqualTo(results);

        List<Call> again = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            if (results.get(i) instanceof Questions asked) {
                List<Command<?>> commands = new ArrayList<>(calls.get(i).commands());
                OpenTimeAnswers known = commands.get(0) instanceof Command.AsOf
                        ? ((Command.AsOf) commands.remove(0)).answers()
                        : OpenTimeAnswers.none(asked.now());
                commands.add(0, new Command.AsOf(timer, known.and(asked.questions(), CALENDARS::get)));
                again.add(new Call(calls.get(i).session(), commands));
            }
        }
        if (!again.isEmpty()) {
            apply(again);
        }
    }

    private record Questions(long now, Set<OpenTimeQuestion> questions) {}

    private static Object resultsOrQuestions(List<Object> results, Throwable failure) {
        if (failure instanceof OpenTimeNeededException needed) {
            return new Questions(needed.now(), needed.questions());
        }
        assertThat(failure).isNull();
        return results;
    }

    void poll(Set<String> stages, List<Settlement> settlements, int room) {
        Poll poll = new Poll(timer, 0, stages, settlements, room, "t" + ++polls, LEASE);
        Poll.Reply expected = memory.poll(poll).join();
        Poll.Reply actual = pollRedis(poll);

        assertThat(describe(actual)).as("claims").isEqualTo(describe(expected));
        assertThat(actual.lost()).as("lost").isEqualTo(expected.lost());
        assertThat(actual.givenUp()).as("given up").isEqualTo(expected.givenUp());
        assertThat(actual.questions()).as("questions").isEqualTo(expected.questions());
        assertThat(Set.copyOf(actual.buried())).as("buried").isEqualTo(Set.copyOf(expected.buried()));
        if (stages.size() == timer.stages().size()) {
            assertThat(actual.nextIn()).as("next poll").isEqualTo(expected.nextIn());
        } else {
            // Redis learns that a stage is not the caller's only when it falls due.
            assertThat(actual.nextIn()).as("next poll").isLessThanOrEqualTo(expected.nextIn());
        }
        assertThat(actual.claims()).allMatch(claim -> claim.dueAt() <= actual.now());
        claims.addAll(0, actual.claims());
        if (!actual.questions().isEmpty()) {
            poll(stages, answered(settlements, actual), 0);
        }
    }

    private static List<Settlement> answered(List<Settlement> settlements, Poll.Reply reply) {
        List<Settlement> again = new ArrayList<>();
        for (Settlement sent : settlements) {
            Set<OpenTimeQuestion> questions = reply.questions().get(sent.lease());
            if (questions != null) {
                Settlement.Answered last = sent instanceof Settlement.Answered answered
                        ? answered
                        : new Settlement.Answered(sent, OpenTimeAnswers.none(reply.now()));
                again.add(new Settlement.Answered(
                        last.settlement(), last.answers().and(questions, CALENDARS::get)));
            }
        }
        return again;
    }

    /** Redis may stop short after a lease that it took back without a claim, and then says that more is due at once. */
    private Poll.Reply pollRedis(Poll poll) {
        Poll.Reply first = redis.poll(poll).join();
        if (first.nextIn() > 0 || poll.room() == 0 || !first.claims().isEmpty()) {
            return first;
        }
        Poll.Reply rest = pollRedis(new Poll(timer, 0, poll.stages(), List.of(), poll.room(), poll.token(), LEASE));
        List<Poll.Burial> buried = new ArrayList<>(first.buried());
        buried.addAll(rest.buried());
        return new Poll.Reply(
                rest.now(), rest.nextIn(), rest.claims(), first.lost(), buried, first.givenUp(), first.questions());
    }

    long leases() {
        return memory.counts(timer).join().firing();
    }

    void renew(Claim claim, boolean beginning) {
        alike(
                "lost",
                store -> store.renew(timer, 0, List.of(claim.lease()), LEASE, beginning)
                        .join());
    }

    void suspend(boolean suspended) {
        List.of(memory, redis)
                .forEach(store -> store.suspend(timer, 0, suspended).join());
    }

    void compareCountsAndDeadLetters() {
        alike("counts", store -> store.counts(timer).join());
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
                store -> store.deadLetters(timer, 0, 0, 50).join().stream()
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
        TimerSearch.Selection selection = new TimerSearch.Selection(timer, state, group, dueBefore);
        alike("the list of " + state + " in " + group + " before " + dueBefore, store -> {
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
                    .map(each ->
                            each.at(new TimerSearch.Position(each.position().time(), 0, each.sessionId())))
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

    private static List<String> describe(Poll.Reply reply) {
        return reply.claims().stream()
                .map(claim -> claim.toString().replaceFirst("payload=[^,]*", Arrays.toString(claim.payload())))
                .sorted()
                .toList();
    }
}
