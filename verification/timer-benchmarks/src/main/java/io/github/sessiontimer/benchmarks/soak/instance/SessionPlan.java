package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.benchmarks.soak.history.OwnStages;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation;
import java.time.Duration;
import java.util.List;

/**
 * The calls that one session will make.
 *
 * @param payloads whether its starts carry one
 * @param blocking whether a thread waits for each call, instead of using {@code async()}
 * @param ownStages what its starts change about a timer that has stages
 */
record SessionPlan(
        String session, Duration timeout, boolean payloads, boolean blocking, OwnStages ownStages, List<Step> steps) {

    OwnStages ownStagesOf(String timer) {
        return timer.equals(SoakTimers.CUSTOMER_IDLE) || Sla.is(timer) ? ownStages : OwnStages.NONE;
    }

    /**
     * One call, made this long after the answer to the one before.
     *
     * @param actions one, or two that are applied as a {@code change}
     * @param sequence the message's number, if it has one
     */
    record Step(List<Action> actions, long sequence, long afterMillis) {}

    record Action(Operation operation, String timer) {}
}
