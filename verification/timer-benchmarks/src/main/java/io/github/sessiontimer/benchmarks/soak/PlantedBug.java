package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.check.Finding;
import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import java.util.List;

/** A bug for the checker to catch, as a patch of one of the library's Java sources or scripts. */
enum PlantedBug {
    // Those whose runs take longest come first.
    NUMBERS(
            "Sequence numbers are remembered a hundred times too long",
            Finding.STORED_DATA,
            "model/Transition.java",
            "Micros.of(timer.remember())",
            "100 * Micros.of(timer.remember())"),
    LEASE(
            "A timeout whose lease ran out is given up",
            Finding.LOST,
            "model/Deliveries.java",
            "boolean dies = begun &&",
            "boolean dies = !begun || begun &&"),
    RENEWAL(
            "Only a suspect's lease is extended",
            Finding.UNEXPLAINED_REPEAT,
            "store/redis/lua/commands/renew.lua",
            "saves.score(timer, id, format.FIRING + ends)",
            "if bit.band(flagsAfter(flags), format.BEGUN) > 0 then saves.score(timer, id, format.FIRING + ends) end"),
    OWED(
            "A start ends the delivery that it finds",
            Finding.LOST,
            "model/Starts.java",
            "entry.owe(current);",
            "entry.remove(current);"),
    DEAD_LETTER(
            "A start removes the dead letters",
            Finding.LOST,
            "model/Starts.java",
            "Countdown current = entry.current;",
            "entry.deadLetters.clear(); Countdown current = entry.current;"),
    OWN_STOP(
            "A handler's own stop ends its delivery",
            Finding.LOST,
            "model/Stops.java",
            "step.entry.owe(countdown);",
            "step.entry.remove(countdown);"),
    RESUME(
            "A resume leaves the deadline where it was",
            Finding.EARLY,
            "model/Countdown.java",
            "dueAt = resumed(dueAt, now);",
            ""),
    STAGE(
            "A second stage comes 3 s late",
            Finding.LATE,
            "model/Deliveries.java",
            "after + jitter,",
            "after + jitter + 3_000_000,"),
    STOP(
            "A stop answers `STOPPED` while the handler runs",
            Finding.AFTER_STOP,
            "model/Stops.java",
            "? StopResult.FIRING :",
            "? StopResult.STOPPED :"),
    REVIVAL(
            "A reschedule sets a timer going that has been stopped",
            Finding.REVIVED,
            "model/Reschedules.java",
            "Countdown running = step.running();",
            "if (step.entry.current == null) step.entry.current = new Countdown(); Countdown running = step.running();"),
    PAUSE(
            "A pause returns true and holds nothing",
            Finding.WHILE_PAUSED,
            "model/Pauses.java",
            "step.deadlines.pause(running);",
            ""),
    SUSPENSION(
            "`suspendGroup` returns and suspends nothing",
            Finding.WHILE_PAUSED,
            "service/StoreAdmin.java",
            "groups.suspend(group, true);",
            ""),
    CLOSED_HOURS(
            "A deadline is counted through closed hours",
            Finding.EARLY,
            "model/Deadlines.java",
            "calendar(hours).plus(Micros.toInstant(from), Micros.toDuration(span))",
            "Micros.toInstant(from + span)"),
    ATTEMPT(
            "A second stage begins with attempt 2",
            Finding.UNEXPLAINED_ATTEMPT,
            "model/Deliveries.java",
            "head.goOnTo(next, timer);",
            "head.goOnTo(next, timer); head.attempts = 1;"),
    PAYLOAD(
            "A later start that takes over has the earlier one's payload",
            Finding.WRONG_EVENT,
            "model/Stops.java",
            "entry.current = successor;",
            "if (current != null) successor.payload = current.payload; entry.current = successor;"),
    SKIP(
            "A second stage that the start skipped is delivered",
            Finding.NEVER_STARTED,
            "model/Countdown.java",
            "plan(timer).next(",
            "new StagePlan(timer, OwnStages.NONE).next("),
    LATE_START(
            "A start from before the last stop is applied",
            Finding.WRONG_ORDER,
            "model/Starts.java",
            "|| step.hasSeen(Numbers::highestStop, start.sequence())",
            ""),
    CHANGE(
            "Some changes fail between their two timers",
            Finding.HALF_CHANGE,
            "store/Transaction.java",
            "Update::then);",
            "Update::then); if (!transitions.isEmpty() && change.sessionId().hashCode() % 3 == 0) throw new IllegalStateException();"),
    RESUME_ANSWER(
            "A resume returns true for a timer that was not paused",
            Finding.WRONG_ANSWER,
            "model/Pauses.java",
            "return letAllRun();",
            "letAllRun(); return true;");

    final String label;
    final Finding expected;

    @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
    final LibraryPatch patch;

    PlantedBug(String label, Finding expected, String file, String original, String replacement) {
        this.label = label;
        this.expected = expected;
        this.patch = new LibraryPatch("PlantedBug." + name(), file, original, replacement);
    }

    /** The faults without which the bug does not show. */
    List<Kind> faults() {
        return this == LEASE ? List.of(Kind.KILL) : List.of();
    }
}
