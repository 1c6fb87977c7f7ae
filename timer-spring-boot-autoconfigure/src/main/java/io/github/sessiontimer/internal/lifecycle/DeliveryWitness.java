package io.github.sessiontimer.internal.lifecycle;

import io.github.sessiontimer.SessionTimeoutEvent;

/** A bean that sees each delivery and each failure as it is, on the thread that has it. The test kit has one. */
public interface DeliveryWitness {

    DeliveryWitness NONE = new DeliveryWitness() {};

    /** The event is about to go to the listeners. */
    default void delivering(SessionTimeoutEvent event) {}

    /** An attempt has failed, in a listener or outside. */
    default void failed(Throwable failure) {}
}
