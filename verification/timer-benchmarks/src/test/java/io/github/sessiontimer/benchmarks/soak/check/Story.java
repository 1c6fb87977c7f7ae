package io.github.sessiontimer.benchmarks.soak.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit;
import io.github.sessiontimer.benchmarks.soak.history.OwnStages;
import io.github.sessiontimer.benchmarks.soak.history.Session;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.history.Suspension;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A made-up history of one session, in milliseconds. Calls take 2 and the timeout is 1000, so a start at 0 sets the
 * deadline 1001. The lease and the tolerance are 2000, and a second stage comes 300 after the first. Instance a makes the
 * calls. What follows {@code delivered} changes that run, which is otherwise instance a's and returns.
 */
final class Story {

    static final String PLAIN = "plain";
    static final String STAGED = "staged";

    private static final long MS = 1000;

    private final List<TimerCall> calls = new ArrayList<>();
    private final List<Draft> drafts = new ArrayList<>();
    private final List<Fault> faults = new ArrayList<>();
    private final List<Suspension> suspensions = new ArrayList<>();
    private String session = "a-1";
    private String timer = PLAIN;
    private OwnStages ownStages = OwnStages.NONE;
    private Duration lease = Duration.ofSeconds(2);

    private static final class Draft {
        String instance = "a";
        String timer;
        int stage = 1;
        String eventId;
        String payload = "-";
        long sequence;
        long used;
        Exit exit = Exit.RETURNED;
        int attempt;
        long dueAt;
        long beganAt;
        long endedAt;
        long currentAt;

        HandlerRun run() {
            return new HandlerRun(
                    instance,
                    timer,
                    stage,
                    eventId,
                    dueAt * MS,
                    attempt,
                    payload,
                    sequence,
                    used * MS,
                    beganAt * MS,
                    endedAt * MS,
                    exit,
                    currentAt * MS);
        }
    }

    static Story started() {
        return new Story().start(0, Answer.STARTED);
    }

    static Story startedWithStages() {
        return new Story().timer(STAGED).start(0, Answer.STARTED);
    }

    static Story startedWith(OwnStages own) {
        Story story = new Story().timer(STAGED);
        story.ownStages = own;
        return story.start(0, Answer.STARTED);
    }

    /** A start at 10,000, when the calendar has one open second left. Its head start, if it has one, is 1000. */
    static Story startedSla(String timer, OwnStages own) {
        Story story = new Story().timer(timer);
        story.ownStages = own;
        return story.start(10_000, Answer.STARTED);
    }

    static void assertClean(Story story) {
        assertThat(story.result().findings()).isEmpty();
    }

    static void assertFinds(Story story, Finding... onceEach) {
        assertThat(story.result().findings()).containsOnlyKeys(onceEach);
        assertThat(story.result().findings().values()).containsOnly(1L);
    }

    /** The calls and runs that follow are this timer's. */
    Story timer(String name) {
        timer = name;
        return this;
    }

    Story underTheDefaultLease() {
        lease = Duration.ofSeconds(15);
        return this;
    }

    Story start(long at, Answer answer) {
        return start(at, TimerCall.NO_SEQUENCE, answer);
    }

    Story start(long at, long sequence, Answer answer) {
        return call(Operation.START, at, sequence, answer);
    }

    Story restart(long at, Answer answer) {
        return call(Operation.RESTART, at, TimerCall.NO_SEQUENCE, answer);
    }

    Story stop(long at, Answer answer) {
        return stop(at, TimerCall.NO_SEQUENCE, answer);
    }

    Story stop(long at, long sequence, Answer answer) {
        return call(Operation.STOP, at, sequence, answer);
    }

    Story pause(long at, Answer answer) {
        return call(Operation.PAUSE, at, TimerCall.NO_SEQUENCE, answer);
    }

    Story resume(long at, Answer answer) {
        return call(Operation.RESUME, at, TimerCall.NO_SEQUENCE, answer);
    }

    Story reschedule(long at, Answer answer) {
        return call(Operation.RESCHEDULE, at, TimerCall.NO_SEQUENCE, answer);
    }

    Story fireNow(long at, Answer answer) {
        return call(Operation.FIRE_NOW, at, TimerCall.NO_SEQUENCE, answer);
    }

    Story delivered(long dueAt, long beganAt, long endedAt) {
        Draft draft = new Draft();
        draft.timer = timer;
        draft.eventId = "event-" + dueAt;
        draft.attempt =
                1 + (int) drafts.stream().filter(it -> it.dueAt == dueAt).count();
        draft.dueAt = dueAt;
        draft.beganAt = beganAt;
        draft.endedAt = endedAt;
        drafts.add(draft);
        return this;
    }

    Story secondStage(long dueAt, long beganAt, long endedAt) {
        delivered(dueAt, beganAt, endedAt).last().stage = 2;
        return this;
    }

    /** An occurrence of an SLA, claimed when it was due. */
    Story occurrence(int number, long dueAt, long beganAt) {
        delivered(dueAt, beganAt, beganAt + 1).last().stage = number;
        return used(Sla.usedAt(number) / MS);
    }

    Story used(long time) {
        last().used = time;
        return this;
    }

    /** Makes the session one of the noisy group. */
    Story suspended(long from, long to) {
        session = "a-1-NOISY";
        suspensions.add(new Suspension(from * MS, to * MS));
        return this;
    }

    Story on(String instance) {
        last().instance = instance;
        return this;
    }

    Story exit(Exit exit) {
        last().exit = exit;
        return this;
    }

    Story attempt(int attempt) {
        last().attempt = attempt;
        return this;
    }

    Story numbered(long sequence) {
        last().sequence = sequence;
        return this;
    }

    Story eventId(String eventId) {
        last().eventId = eventId;
        return this;
    }

    Story payload(String payload) {
        last().payload = payload;
        return this;
    }

    Story currentAt(long time) {
        last().currentAt = time;
        return this;
    }

    Story fault(Fault.Kind kind, String target, long from, long to) {
        faults.add(new Fault(faults.size(), kind, target, from * MS, to * MS));
        return this;
    }

    /** A fault in the same round as the one before. */
    Story togetherWith(Fault.Kind kind, String target, long from, long to) {
        faults.add(new Fault(faults.size() - 1, kind, target, from * MS, to * MS));
        return this;
    }

    SoakHistory history() {
        return new SoakHistory(
                List.of(new Session(
                        session, calls, drafts.stream().map(Draft::run).toList())),
                faults,
                suspensions,
                0);
    }

    CheckResult result() {
        return Checker.check(
                history(),
                new CheckSettings(
                        lease, Duration.ofSeconds(1), Duration.ofSeconds(2), Map.of(STAGED, Duration.ofMillis(300))));
    }

    private Story call(Operation operation, long at, long sequence, Answer answer) {
        calls.add(new TimerCall(
                timer,
                operation,
                operation == Operation.FIRE_NOW ? 0 : 1000 * MS,
                ownStages,
                "-",
                sequence,
                at * MS,
                (at + 2) * MS,
                answer));
        return this;
    }

    private Draft last() {
        return drafts.get(drafts.size() - 1);
    }
}
