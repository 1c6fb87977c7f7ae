package io.github.sessiontimer.benchmarks.subject;

/** What a system that knows groups can be told. */
public interface Grouping {

    /** Applies to the starts from now on. */
    void use(Groups groups);

    /** Has the handlers of {@link Groups#HANGING} hang, or lets them return. */
    default void hang(boolean hanging) {
        throw new UnsupportedOperationException("This system's handlers cannot hang");
    }

    /** Asks which groups are furthest behind, as the operators' page does, and returns how many were named. */
    default int readBacklog() {
        throw new UnsupportedOperationException("This system does not tell its backlog");
    }
}
