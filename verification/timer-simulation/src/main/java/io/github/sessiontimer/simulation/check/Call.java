package io.github.sessiontimer.simulation.check;

import java.util.List;

/**
 * The steps that the application wants applied together.
 *
 * @param number its sequence number, or {@link Times#NONE}
 * @param handlerOf the claim whose handler makes the call on its own thread, or null
 * @param countsFrom the time of its row in the outbox, or {@link Times#NONE}
 * @param restarts whether its row is restored, and its starts end what they find
 */
public record Call(List<Action> actions, long number, Attempt handlerOf, long countsFrom, boolean restarts) {

    public Call(List<Action> actions, long number, Attempt handlerOf) {
        this(actions, number, handlerOf, Times.NONE, false);
    }

    public static Call of(Action action) {
        return new Call(List.of(action), Times.NONE, null);
    }

    public String circumstances() {
        return (number == Times.NONE ? "" : " number " + number)
                + (handlerOf == null ? "" : " by its handler")
                + (countsFrom == Times.NONE ? "" : " from a row of " + Times.show(countsFrom))
                + (restarts ? ", restored" : "");
    }
}
