package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.Call;
import io.github.sessiontimer.benchmarks.soak.history.Call.Answer;
import io.github.sessiontimer.benchmarks.soak.history.Call.Operation;
import io.github.sessiontimer.benchmarks.soak.history.Delivery;
import io.github.sessiontimer.benchmarks.soak.history.Delivery.Ending;
import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.History;
import io.github.sessiontimer.benchmarks.soak.history.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A made-up history of one session, in milliseconds. Calls take 2, so a start at 0 sets the deadline 1001. The lease is
 * 2000. What follows {@code delivered} changes that delivery, which is otherwise instance a's and returns.
 */
final class Story {

    private static final long MS = 1000;

    private final List<Call> calls = new ArrayList<>();
    private final List<Draft> drafts = new ArrayList<>();
    private final List<Fault> faults = new ArrayList<>();

    private static final class Draft {
        String instance = "a";
        String eventId;
        String payload = "-";
        Ending ending = Ending.RETURNED;
        int attempt;
        long dueAt;
        long beganAt;
        long endedAt;
        long currentAt;

        Delivery delivery() {
            return new Delivery(
                    instance,
                    eventId,
                    dueAt * MS,
                    attempt,
                    payload,
                    beganAt * MS,
                    endedAt * MS,
                    ending,
                    currentAt * MS);
        }
    }

    static Story started() {
        return new Story().start(0, Answer.STARTED);
    }

    Story start(long at, Answer answer) {
        return call(Operation.START, at, answer);
    }

    Story restart(long at, Answer answer) {
        return call(Operation.RESTART, at, answer);
    }

    Story stop(long at, Answer answer) {
        return call(Operation.STOP, at, answer);
    }

    Story delivered(long dueAt, long beganAt, long endedAt) {
        Draft draft = new Draft();
        draft.eventId = "event-" + dueAt;
        draft.attempt =
                1 + (int) drafts.stream().filter(it -> it.dueAt == dueAt).count();
        draft.dueAt = dueAt;
        draft.beganAt = beganAt;
        draft.endedAt = endedAt;
        drafts.add(draft);
        return this;
    }

    Story on(String instance) {
        last().instance = instance;
        return this;
    }

    Story ending(Ending ending) {
        last().ending = ending;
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
        faults.add(new Fault(kind, target, from * MS, to * MS));
        return this;
    }

    History history() {
        return new History(
                List.of(new Session(
                        "s", calls, drafts.stream().map(Draft::delivery).toList())),
                faults);
    }

    Verdict verdict() {
        return Checker.check(history(), Duration.ofSeconds(2));
    }

    Map<Finding, Long> findings() {
        return verdict().findings();
    }

    private Story call(Operation operation, long at, Answer answer) {
        calls.add(new Call(operation, 1000 * MS, "-", at * MS, (at + 2) * MS, answer));
        return this;
    }

    private Draft last() {
        return drafts.get(drafts.size() - 1);
    }
}
