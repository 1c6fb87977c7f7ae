package io.github.sessiontimer.internal.model;

import java.util.OptionalLong;

/** What a pause and a resume do. A successor is paused and resumed with its timer, even after that has ended. */
record Pauses(Step step) {

    boolean pause(OptionalLong sequence) {
        if (!takeNumber(sequence, true)) {
            return false;
        }
        Countdown running = step.running();
        Countdown successor = step.entry.successor;
        if (successor != null && !successor.isPaused() && (running != null || sequence.isPresent())) {
            hold(successor);
        }
        if (running == null || running.isPaused()) {
            return false;
        }
        hold(running);
        step.note("paused", "", running.stage, running);
        return true;
    }

    boolean resume(OptionalLong sequence) {
        if (!takeNumber(sequence, false)) {
            return false;
        }
        return letAllRun();
    }

    /** Ends the pause of the timer and of its successor. Returns whether the timer had one. */
    boolean letAllRun() {
        resumeSuccessor();
        Countdown current = step.entry.current;
        if (current == null || !current.isPaused()) {
            return false;
        }
        letRun(current);
        step.note("resumed", "", current.stage, current);
        return true;
    }

    /** Ends the timer's pause for a caller that sets its next time itself, and so needs no calendar for it. */
    void end(Countdown current) {
        resumeSuccessor();
        current.endPause(step.now);
    }

    /** A deadline that is still ahead moves with the pause, and with an edited calendar, and its occurrences follow it. */
    private void hold(Countdown running) {
        if (!running.waitsForDeadlineAfter(step.now)) {
            step.repeats.pin(running);
        }
        step.deadlines.pause(running);
    }

    /** A stage that began during the pause may be overdue, and is then due now. Its occurrences stay where they are. */
    private void letRun(Countdown paused) {
        if (paused.dueAt < paused.clockAt(step.now)) {
            step.repeats.pin(paused);
        }
        step.deadlines.resume(paused);
    }

    /** Returns false if the command is stale. */
    private boolean takeNumber(OptionalLong sequence, boolean isPause) {
        if (step.hasSeen(Numbers::highestPauseOrResume, sequence) || step.hasSeen(Numbers::highestStop, sequence)) {
            step.note("stale", isPause ? "a late pause" : "a late resume", step.stage(), sequence, step.entry.current);
            return false;
        }
        if (sequence.isPresent()) {
            step.entry.numbers = step.entry.numbers.withPauseOrResume(sequence, isPause);
        }
        return true;
    }

    private void resumeSuccessor() {
        Countdown successor = step.entry.successor;
        if (successor != null && successor.isPaused()) {
            letRun(successor);
            // An event's id is made of its deadline, so a successor that is overdue too must not get the timer's.
            if (successor.dueAt == step.now) {
                successor.dueAt--;
            }
        }
    }
}
