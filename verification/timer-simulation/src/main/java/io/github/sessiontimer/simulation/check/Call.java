package io.github.sessiontimer.simulation.check;

import java.util.List;

/**
 * The steps that the application wants applied together.
 *
 * @param number its sequence number, or {@link Times#NONE}
 * @param handlerOf the claim whose handler makes the call on its own thread, or null
 */
public record Call(List<Action> actions, long number, Attempt handlerOf) {

    public static Call of(Action action) {
        return new Call(List.of(action), Times.NONE, null);
    }

    public String circumstances() {
        return (number == Times.NONE ? "" : " number " + number) + (handlerOf == null ? "" : " by its handler");
    }
}
