package io.github.sessiontimer.simulation.check;

import static io.github.sessiontimer.simulation.check.Times.NONE;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStatus.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What one shard should hold. It is told of each step that the shard takes, and checks the shard's answers. */
public final class Ledger {

    /** A session's timer that is not over, and what keeps it from ending by itself. */
    public record Leftover(
            TimerRules timer, String session, boolean paused, boolean dead, boolean endless, String state) {}

    private final List<Map<String, Expected>> timers = new ArrayList<>();
    private final List<Map<Attempt, Run>> held = new ArrayList<>();
    private final boolean[] suspended;
    private final Set<String> suspendedGroups = new HashSet<>();

    /** For each session, how many of its rows in the outbox have been applied. */
    private final Map<String, Integer> rows = new HashMap<>();

    public Ledger(int timerCount) {
        for (int i = 0; i < timerCount; i++) {
            timers.add(new HashMap<>());
            held.add(new LinkedHashMap<>());
        }
        suspended = new boolean[timerCount];
    }

    /** Each row is applied once, and in order. They are counted from 1. */
    public void row(String session, int row) {
        Violation.unlessEqual("The row that is applied", rows.merge(session, 1, Integer::sum), row);
    }

    public int rowsOf(String session) {
        return rows.getOrDefault(session, 0);
    }

    /** Returns the claim that waits for the session's rows, which a call does not see, or null. */
    public Attempt provisionalClaim(TimerRules rules, String session) {
        Expected timer = timers.get(rules.index()).get(session);
        Run head = timer == null ? null : timer.head();
        return head != null && head.provisional ? head.heldBy : null;
    }

    public void undo(Attempt provisional) {
        held.get(provisional.timer.index()).remove(provisional).heldBy = null;
    }

    /** A call that has changed nothing leaves a provisional claim standing. */
    public void redo(Attempt provisional) {
        Expected timer = timerOf(provisional);
        Run run = timer == null ? null : timer.head();
        Violation.unless(
                run != null && run.provisional && !run.isPaused() && provisional.event.equals(run.event()),
                "A provisional claim has outlasted a change.");
        run.heldBy = provisional;
        held.get(provisional.timer.index()).put(provisional, run);
    }

    public void call(TimerRules rules, String session, Call call, Action action, Moment at, Object result) {
        Map<String, Expected> sessions = timers.get(rules.index());
        Expected timer = sessions.get(session);
        if (timer == null || timer.isForgotten(at.now())) {
            timer = new Expected(rules, session);
            sessions.put(session, timer);
        }
        if (action.kind == Action.Kind.STATUS) {
            checkStatus(timer, (Optional<?>) result);
        } else {
            Run head = timer.head();
            Attempt claim = head == null ? null : head.heldBy;
            Change change = new Change(timer);
            Object expected = apply(timer, call, action, countedFrom(timer, call, action, at));
            boolean mayHaveFired = action.kind == Action.Kind.ERASE && rules.keepFired() > 0;
            if (!expected.equals(result) && !mayHaveFired) {
                throw new Violation("The answer to " + action + " is " + result + ", and should be " + expected + ".");
            }
            change.end(at.now());
            if (claim != null && (timer.head() != head)) {
                held.get(rules.index()).remove(claim);
            }
        }
        forgetIfOver(timer, at.now());
    }

    /** A row counts from its call, but not from before a pause. */
    private static Moment countedFrom(Expected timer, Call call, Action action, Moment at) {
        if (call.countsFrom() == NONE || action.kind == Action.Kind.STOP) {
            return at;
        }
        return new Moment(
                at.step(),
                Math.max(call.countsFrom(), timer.running == null ? NONE : timer.running.pausedAt),
                at.calendars());
    }

    private Object apply(Expected timer, Call call, Action action, Moment at) {
        StartsAndStops starts = new StartsAndStops(timer, call, at);
        Adjustments adjustments = new Adjustments(timer, call, at);
        return switch (action.kind) {
            case START -> starts.start(action);
            case STOP -> starts.stop();
            case STOP_GROUP -> starts.stopGroup(action.group);
            case REPLAY -> starts.replay(action);
            case DISCARD -> starts.takeDeadLetters(action).size();
            case ERASE -> starts.erase();
            case PAUSE -> adjustments.pause();
            case RESUME -> adjustments.resume();
            case RESCHEDULE -> adjustments.reschedule(action);
            case FIRE_NOW -> adjustments.fireNow();
            case STATUS -> throw new IllegalArgumentException("A status changes nothing.");
        };
    }

    private static void checkStatus(Expected timer, Optional<?> answer) {
        Run run = timer.running != null ? timer.running : timer.head();
        TimerStatus status = (TimerStatus) answer.orElse(null);
        State state = status == null ? null : status.state();
        if (run == null) {
            if (state != State.FIRED || timer.rules.keepFired() == 0) {
                Violation.unlessEqual("The state", timer.dead.isEmpty() ? null : State.DEAD, state);
            }
            return;
        }
        State waiting = run.isPaused() ? State.PAUSED : run.isRetrying() ? State.RETRYING : State.PENDING;
        Violation.unlessEqual("The state", run.heldBy == null ? waiting : State.FIRING, state);
        Violation.unlessEqual("The stage", run.rules.stageName(run.stage), status.stage());
        Violation.unlessEqual("The occurrence", run.occurrence, status.occurrence());
        Violation.unlessEqual("The attempt", run.attempts + (run.heldBy == null ? 0 : 1), status.attempt());
        if (!run.isPaused()) {
            Violation.unlessSameTime("The deadline", run.dueAt, Times.of(status.dueAt()));
        }
    }

    /** Never early, never after a stop, and once. */
    public void claim(Attempt attempt, long leaseEnd, boolean provisional, long now) {
        TimerRules rules = attempt.timer;
        Expected timer = timers.get(rules.index()).get(attempt.session);
        Run run = timer == null ? null : timer.head();
        Violation.unless(run != null, "A timeout is claimed although its timer does not run.");
        Violation.unless(run.heldBy == null, "A timeout is claimed while another claim holds it.");
        Violation.unless(!run.isPaused(), "A timeout is claimed while it is paused.");
        Violation.unless(!suspended[rules.index()], "A timeout is claimed while delivery is suspended.");
        Violation.unless(!suspendedGroups.contains(run.group), "A timeout is claimed while its group is suspended.");
        Violation.unlessEqual("The timeout", run.event(), attempt.event);
        Violation.unless(run.claimableAt() <= now, "A timeout is claimed early.");
        Violation.unless(attempt.host.listensTo(rules, run.stage), "An instance claims a stage that it does not hear.");
        Violation.unless(
                !rules.ordered() || held.get(rules.index()).isEmpty(), "An ordered timer has two claims at once.");
        run.heldBy = attempt;
        run.leaseEnd = leaseEnd;
        run.announced = false;
        run.provisional = provisional;
        held.get(rules.index()).put(attempt, run);

        attempt.isRetry = run.isRetrying();
        attempt.startOrder = run.startOrder;
        attempt.lapsesAfter = rules.overdue() == TimerRules.Overdue.FIRE || run.isRetrying()
                ? Long.MAX_VALUE
                : Math.max(run.dueAt, run.heldUpUntil) + rules.overdueAfter();
        attempt.lapses = now > attempt.lapsesAfter;
        attempt.handledBefore = run.handled;
        attempt.hasFollower = run.hasFollower();
        attempt.mayGiveWay = run.hasFollower() && run.failures > 0;
        attempt.mayBeMissed = run.mayRecur() && !(run.caughtUp && !run.isRetrying());
        attempt.missed =
                attempt.mayBeMissed && run.hours == null && new Occurrences(run, new Moment(0, now, null)).isMissed();
        attempt.suspect = run.attempts - run.failures >= 2;
        attempt.lastByCount = run.failures + 1 >= rules.retry().maxAttempts();
        attempt.claimableAt = Math.max(timer.changedAt, run.claimableAt());
    }

    public boolean holds(Attempt attempt) {
        return held.get(attempt.timer.index()).containsKey(attempt);
    }

    public void renew(Attempt attempt, long leaseEnd, boolean announces, boolean confirms, boolean answeredHeld) {
        Violation.unlessEqual("Whether the delivery is current", holds(attempt), answeredHeld);
        if (answeredHeld) {
            Run run = timerOf(attempt).head();
            run.leaseEnd = leaseEnd;
            run.announced |= announces;
            run.provisional &= !confirms;
            Violation.unless(
                    !confirms || rowsOf(attempt.session) >= attempt.rowsCommitted,
                    "A claim is admitted ahead of a committed row.");
        }
    }

    public void settle(Attempt attempt, Report report, Moment at, boolean answeredHeld) {
        Violation.unlessEqual("Whether the settlement counts", holds(attempt), answeredHeld);
        if (answeredHeld) {
            end(attempt, at, endings -> endings.settle(report));
        }
    }

    /** Returns the claims whose leases have run out, and which the store may therefore take back. */
    public List<Attempt> expired(TimerRules rules, long now) {
        List<Attempt> expired = new ArrayList<>(0);
        held.get(rules.index()).forEach((attempt, run) -> {
            if (run.leaseEnd <= now) {
                expired.add(attempt);
            }
        });
        return expired;
    }

    public void loseLease(Attempt attempt, Moment at) {
        attempt.leaseEnd = timerOf(attempt).head().leaseEnd;
        end(attempt, at, Endings::loseLease);
    }

    private void end(Attempt attempt, Moment at, Consumer<Endings> ending) {
        Expected timer = timerOf(attempt);
        Change change = new Change(timer);
        held.get(attempt.timer.index()).remove(attempt);
        ending.accept(new Endings(timer, timer.head(), at));
        change.end(at.now());
        forgetIfOver(timer, at.now());
    }

    public void suspend(TimerRules rules, boolean isSuspended) {
        suspended[rules.index()] = isSuspended;
    }

    public void suspend(String group, boolean isSuspended) {
        if (isSuspended) {
            suspendedGroups.add(group);
        } else {
            suspendedGroups.remove(group);
        }
    }

    private Expected timerOf(Attempt attempt) {
        return timers.get(attempt.timer.index()).get(attempt.session);
    }

    private void forgetIfOver(Expected timer, long now) {
        if (timer.isForgotten(now)) {
            timers.get(timer.rules.index()).remove(timer.session);
        }
    }

    /** Forgets the numbers whose time is over, so that a clock that goes back does not revive them. */
    public void sweep(long now) {
        timers.forEach(sessions -> sessions.values().removeIf(timer -> timer.isForgotten(now)));
    }

    public String describe(TimerRules rules, String session) {
        Expected timer = timers.get(rules.index()).get(session);
        return timer == null ? "nothing runs" : timer.toString();
    }

    /** Returns a session that still has something of this group. */
    public Optional<String> memberOf(String group) {
        return live().filter(timer -> timer.all().stream().anyMatch(run -> group.equals(run.group)))
                .map(timer -> timer.session)
                .findFirst();
    }

    public long deadLetters(TimerRules rules) {
        return timers.get(rules.index()).values().stream()
                .mapToLong(timer -> timer.dead.size())
                .sum();
    }

    public List<Leftover> leftovers() {
        return live().map(timer -> new Leftover(
                        timer.rules,
                        timer.session,
                        timer.running != null && timer.running.isPaused(),
                        !timer.dead.isEmpty(),
                        timer.running != null && isEndless(timer.running),
                        timer.toString()))
                .toList();
    }

    private static boolean isEndless(Run run) {
        return (run.mayRecur() && run.rules.mayRepeatForEver()) || run.isPostponedInCircles();
    }

    private Stream<Expected> live() {
        return timers.stream().flatMap(sessions -> sessions.values().stream()).filter(Expected::isLive);
    }

    /** Notes what follows from any change: for how long numbers are remembered, and the end of a hold-up. */
    private record Change(Expected timer, boolean wasLive, boolean owedAny, long start, long stop, long pause) {

        Change(Expected timer) {
            this(
                    timer,
                    timer.isLive(),
                    !timer.owed.isEmpty(),
                    timer.starts.number,
                    timer.stops.number,
                    timer.pausesAndResumes.number);
        }

        void end(long now) {
            timer.changedAt = now;
            if (owedAny && timer.owed.isEmpty() && timer.running != null && timer.running.dueAt < now) {
                timer.running.heldUpUntil = now;
            }
            if (timer.running == null && timer.successor == null) {
                timer.restsOn = NONE;
            }
            boolean hasNewNumber = start != timer.starts.number
                    || stop != timer.stops.number
                    || pause != timer.pausesAndResumes.number;
            if (timer.isLive()) {
                timer.rememberedUntil = 0;
            } else if (wasLive || hasNewNumber) {
                timer.rememberedUntil = Math.max(timer.rememberedUntil, now + timer.rules.remember());
            }
        }
    }
}
