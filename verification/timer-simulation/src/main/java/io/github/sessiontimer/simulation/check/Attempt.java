package io.github.sessiontimer.simulation.check;

/** One claim, from the poll that makes it to its settlement. It outlasts a store that forgets it. */
public final class Attempt {

    /** What a handler is told of its timeout. */
    public record Event(
            String stage, int occurrence, long dueAt, int attempt, long number, String group, String payload) {

        @Override
        public String toString() {
            return stage + (occurrence == 1 ? "" : " #" + occurrence) + " due " + Times.show(dueAt) + ", attempt "
                    + attempt
                    + (number == Times.NONE ? "" : ", number " + number)
                    + (group == null ? "" : ", group " + group)
                    + (payload == null ? "" : ", payload " + payload);
        }
    }

    public final TimerRules timer;
    public final String session;
    public final Event event;
    final Host host;

    /** By the simulation's clock, as are the other times here. */
    final long claimedAt;

    /** When the store last said that it is held. */
    long confirmedAt;

    long begunAt = Times.NONE;

    /** What its handler did, once that has ended or has been given up. */
    Report outcome;

    /** Whether both its handler-timeout and a shutdown were due when it was interrupted. */
    boolean eitherCause;

    boolean announced;

    /** Whether it waits for its session's rows in the outbox, and how many had been committed at the claim. */
    boolean provisional;

    int rowsCommitted = -1;
    boolean reported;

    // What the ledger says of it. Its times are by the shard's clock.
    long claimableAt;
    long leaseEnd;
    boolean isRetry;
    long startOrder;
    long lapsesAfter;
    boolean lapses;
    boolean missed;
    boolean mayBeMissed;
    boolean hasFollower;
    boolean handledBefore;
    boolean mayGiveWay;
    boolean suspect;
    boolean lastByCount;

    public void awaitRows(int committed) {
        provisional = true;
        rowsCommitted = committed;
    }

    public Attempt(TimerRules timer, String session, Event event, Host host, long claimedAt) {
        this.timer = timer;
        this.session = session;
        this.event = event;
        this.host = host;
        this.claimedAt = claimedAt;
        this.confirmedAt = claimedAt;
    }
}
