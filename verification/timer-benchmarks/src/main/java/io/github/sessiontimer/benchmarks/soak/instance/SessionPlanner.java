package io.github.sessiontimer.benchmarks.soak.instance;

import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.NO_SEQUENCE;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation.FIRE_NOW;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation.PAUSE;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation.RESCHEDULE;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation.RESTART;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation.RESUME;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation.START;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation.STOP;

import io.github.sessiontimer.benchmarks.soak.history.OwnStages;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation;
import io.github.sessiontimer.benchmarks.soak.instance.SessionPlan.Action;
import io.github.sessiontimer.benchmarks.soak.instance.SessionPlan.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongFunction;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/** Draws the calls of one session, aimed at the moments when things can go wrong. */
final class SessionPlanner {

    private static final long TIMEOUT_STEP = 200;
    private static final int MOST_UNNUMBERED_CALLS = 4;
    private static final List<Operation> OWN_RULE_CALLS =
            List.of(RESCHEDULE, RESCHEDULE, RESCHEDULE, FIRE_NOW, FIRE_NOW, PAUSE, RESUME, STOP, STOP, RESTART);
    private static final List<Operation> OWN_RULE_STEPS = List.of(RESCHEDULE, RESCHEDULE, PAUSE, RESUME, STOP);

    private final RandomGenerator random;
    private final String session;
    private final HandlerBehavior behavior;
    private final long timeout;
    private final List<Step> steps = new ArrayList<>();

    private SessionPlanner(String name, long timeout, HandlerBehavior behavior, RandomGenerator random) {
        this.random = random;
        this.behavior = behavior;
        this.session = name + "-" + behavior;
        this.timeout = timeout;
    }

    static SessionPlan draw(String name, RandomGenerator random) {
        long timeout = TIMEOUT_STEP * (1 + random.nextLong(SoakTimers.LONGEST_TIMEOUT.toMillis() / TIMEOUT_STEP));
        int percent = random.nextInt(100);
        if (percent == 0) {
            return new SessionPlanner(name, timeout, HandlerBehavior.STOPPING, random).stoppedByItsHandler();
        }
        if (percent == 1) {
            return new SessionPlanner(name, timeout, HandlerBehavior.DOOMED, random).besideADeadLetter();
        }
        if (percent < 12) {
            HandlerBehavior behavior = percent < 7 ? HandlerBehavior.NOISY : HandlerBehavior.QUICK;
            return new SessionPlanner(name, timeout, behavior, random).takingTurns();
        }
        if (percent < 20) {
            HandlerBehavior behavior = percent == 12
                    ? HandlerBehavior.FLAKY
                    : percent == 13 ? HandlerBehavior.SLOW : HandlerBehavior.QUICK;
            return new SessionPlanner(name, timeout, behavior, random).sla();
        }
        SessionPlanner planner = new SessionPlanner(name, timeout, HandlerBehavior.draw(random), random);
        if (planner.behavior != HandlerBehavior.QUICK && planner.oneIn(4)) {
            return planner.besideADelivery();
        }
        return planner.behavior != HandlerBehavior.LONG && planner.oneIn(4)
                ? planner.withOwnRules()
                : planner.anyKind();
    }

    /** The sessions of a wave have plain timers that fall due together, and so are claimed in bulk. */
    static SessionPlan drawForWave(String name, RandomGenerator random) {
        boolean onlyStarts = random.nextInt(10) > 0;
        HandlerBehavior behavior = onlyStarts ? HandlerBehavior.QUICK : HandlerBehavior.draw(random);
        SessionPlanner planner = new SessionPlanner(name, SoakTimers.LONGEST_TIMEOUT.toMillis() / 2, behavior, random);
        String timer = behavior == HandlerBehavior.LONG ? SoakTimers.LONG_JOB : SoakTimers.PLAIN;
        if (onlyStarts) {
            planner.steps.add(step(START, timer, 0));
        } else {
            planner.addUnnumberedCalls(timer, false);
        }
        return planner.plan(false, false);
    }

    private SessionPlan stoppedByItsHandler() {
        steps.add(step(START, SoakTimers.CUSTOMER_IDLE, 0));
        return new SessionPlan(
                session, Duration.ofMillis(timeout), oneIn(2), false, OwnStages.STOPPED_BY_HANDLER, steps);
    }

    /** The second timer is handled, so the stop can only find the dead letter of the first. */
    private SessionPlan besideADeadLetter() {
        List<Action> start = List.of(new Action(START, SoakTimers.DEFAULT));
        steps.add(new Step(start, 1, 0));
        steps.add(new Step(start, 2, timeout + random.nextLong(oneIn(2) ? 100 : 3000)));
        steps.add(new Step(List.of(new Action(STOP, SoakTimers.DEFAULT)), 3, timeout + random.nextLong(3000)));
        return plan(oneIn(2), false);
    }

    /** No later call ends the earlier delivery, so it must be seen through. */
    private SessionPlan besideADelivery() {
        steps.add(step(START, timerWithoutStages(), 0));
        steps.add(step(START, timerWithoutStages(), criticalMoment()));
        return plan(oneIn(2), false);
    }

    private SessionPlan takingTurns() {
        steps.add(step(START, SoakTimers.SHARED, 0));
        if (oneIn(5)) {
            steps.add(step(STOP, SoakTimers.SHARED, criticalMoment()));
        }
        return plan(oneIn(2), false);
    }

    /** A start that may have passed any of the occurrences, and perhaps a pause and a stop. */
    private SessionPlan sla() {
        String timer = oneIn(2) ? Sla.IN_ALL_TIME : Sla.IN_OPEN_TIME;
        long length = Sla.usedAt(Sla.LAST) / 1000;
        steps.add(step(START, timer, 0));
        if (oneIn(2)) {
            steps.add(step(PAUSE, timer, random.nextLong(length / 2)));
            steps.add(step(RESUME, timer, random.nextLong(length / 2)));
        }
        if (oneIn(3)) {
            steps.add(step(STOP, timer, random.nextLong(length)));
        }
        OwnStages own = anyOf(List.of(OwnStages.NONE, OwnStages.USED, OwnStages.BACKDATED));
        return new SessionPlan(session, Duration.ofMillis(timeout), oneIn(2), oneIn(8), own, steps);
    }

    private SessionPlan anyKind() {
        int percent = behavior == HandlerBehavior.LONG ? 0 : random.nextInt(100);
        if (percent < 25) {
            addUnnumberedCalls(timerWithoutStages(), false);
            return plan(oneIn(5), oneIn(8));
        }
        String timer = oneIn(2) ? SoakTimers.CUSTOMER_IDLE : SoakTimers.DEFAULT;
        if (percent < 50) {
            boolean pauses = !oneIn(3);
            addUnnumberedCalls(pauses ? timer : SoakTimers.CUSTOMER_IDLE, pauses);
            return plan(oneIn(2), pauses);
        }
        if (percent < 75) {
            Operation start = oneIn(4) ? RESTART : START;
            addMessages(number -> List.of(new Action(number % 2 == 1 ? start : STOP, timer)));
            return plan(oneIn(2), oneIn(8));
        }
        addMessages(SessionPlanner::deskMessage);
        if (oneIn(3)) {
            insertPause(SoakTimers.CUSTOMER_IDLE);
        }
        return plan(true, true);
    }

    /** A start, and two to four calls that move, pause or end it. In a third of the sessions each is a change of two timers. */
    private SessionPlan withOwnRules() {
        List<String> timers = oneIn(3)
                ? List.of(SoakTimers.CUSTOMER_IDLE, SoakTimers.AGENT_REPLY)
                : List.of(oneIn(3) ? SoakTimers.DEFAULT : SoakTimers.CUSTOMER_IDLE);
        List<Operation> choices = timers.size() == 1 ? OWN_RULE_CALLS : OWN_RULE_STEPS;
        steps.add(
                new Step(timers.stream().map(timer -> new Action(START, timer)).toList(), NO_SEQUENCE, 0));
        for (int left = random.nextInt(2, 5); left > 0; left--) {
            List<Action> actions = timers.stream()
                    .map(timer -> new Action(anyOf(choices), timer))
                    .toList();
            steps.add(new Step(actions, NO_SEQUENCE, oneIn(2) ? random.nextLong(timeout / 2) : criticalMoment()));
        }
        // A timer that stayed paused could hide a loss.
        steps.add(
                new Step(timers.stream().map(timer -> new Action(RESUME, timer)).toList(), NO_SEQUENCE, 50));
        OwnStages own = oneIn(4) ? OwnStages.NONE : anyOf(OwnStages.OF_A_START);
        return new SessionPlan(session, Duration.ofMillis(timeout), oneIn(2), oneIn(4), own, steps);
    }

    /** The agent writes the odd messages and the customer the even ones. Each stops one timer and starts the other. */
    private static List<Action> deskMessage(long number) {
        return number % 2 == 1
                ? List.of(new Action(STOP, SoakTimers.AGENT_REPLY), new Action(START, SoakTimers.CUSTOMER_IDLE))
                : List.of(new Action(STOP, SoakTimers.CUSTOMER_IDLE), new Action(START, SoakTimers.AGENT_REPLY));
    }

    /** A start, and up to three more starts, restarts and stops. */
    private void addUnnumberedCalls(String timer, boolean withPause) {
        Operation operation = START;
        steps.add(step(operation, timer, 0));
        while (steps.size() < MOST_UNNUMBERED_CALLS
                && random.nextInt(100) < (behavior == HandlerBehavior.QUICK ? 35 : 60)) {
            long after = operation == STOP ? random.nextLong(50) : criticalMoment();
            operation = anyOf(List.of(START, RESTART, STOP, STOP));
            steps.add(step(operation, timer, after));
        }
        if (withPause) {
            insertPause(timer);
        }
    }

    /** Three or four numbered messages. In half the sessions one overtakes another, and in a quarter one comes twice. */
    private void addMessages(LongFunction<List<Action>> actionsOfMessage) {
        List<Long> arrivals = new ArrayList<>(
                LongStream.rangeClosed(1, 3 + random.nextInt(2)).boxed().toList());
        if (oneIn(2)) {
            int overtaken = random.nextInt(arrivals.size() - 1);
            Collections.swap(arrivals, overtaken, overtaken + 1);
        }
        if (oneIn(4)) {
            int repeated = random.nextInt(arrivals.size());
            arrivals.add(random.nextInt(repeated + 1, arrivals.size() + 1), arrivals.get(repeated));
        }
        for (long number : arrivals) {
            long after = oneIn(2) ? random.nextLong(timeout / 2) : criticalMoment();
            steps.add(new Step(actionsOfMessage.apply(number), number, steps.isEmpty() ? 0 : after));
        }
    }

    /** A pause after any call, and its resume after any later one, so that the calls between them meet a paused timer. */
    private void insertPause(String timer) {
        int pauseAt = random.nextInt(1, steps.size() + 1);
        steps.add(pauseAt, step(PAUSE, timer, criticalMoment()));
        steps.add(random.nextInt(pauseAt + 1, steps.size() + 1), step(RESUME, timer, random.nextLong(timeout)));
    }

    private long criticalMoment() {
        if (behavior != HandlerBehavior.QUICK) {
            // In the handler, or in the wait before its retry.
            return timeout + random.nextLong(Math.max(100, behavior.millis));
        }
        long stageGap = SoakTimers.SECOND_STAGE_AFTER.toMillis();
        return switch (random.nextInt(6)) {
            case 0, 1 -> random.nextLong(timeout);
            case 2, 3 -> timeout + random.nextLong(-15, 15);
            // Between the stages, or just after the second.
            case 4 -> timeout + random.nextLong(stageGap + 30);
            // As the short lease runs out, if a fault has stranded the delivery.
            default -> timeout + Timing.SHORT.lease().toMillis() + random.nextLong(-50, 100);
        };
    }

    private String timerWithoutStages() {
        return behavior == HandlerBehavior.LONG ? SoakTimers.LONG_JOB : SoakTimers.DEFAULT;
    }

    private static Step step(Operation operation, String timer, long afterMillis) {
        return new Step(List.of(new Action(operation, timer)), NO_SEQUENCE, afterMillis);
    }

    private SessionPlan plan(boolean payloads, boolean blocking) {
        return new SessionPlan(session, Duration.ofMillis(timeout), payloads, blocking, OwnStages.NONE, steps);
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private boolean oneIn(int count) {
        return random.nextInt(count) == 0;
    }
}
