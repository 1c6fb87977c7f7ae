package io.github.sessiontimer.benchmarks.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.benchmarks.soak.check.Finding;
import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.core.io.ClassPathResource;

/** A bug for the checker to catch: a patched copy of one of the library's scripts, put ahead of it on the classpath. */
enum PlantedBug {
    // Those whose runs take longest come first.
    INDEX(
            "A timer stays in the index after its pause",
            Finding.STORED_DATA,
            "lib/indexes.lua",
            "if not new[member] then removed[#removed + 1] = member end",
            ""),
    LATE_POLL(
            "A poll that its instance has given up on claims under a token that nobody knows",
            Finding.UNEXPLAINED_ATTEMPT,
            "commands/poll.lua",
            "if settled < #ARGV - 1 or now > request.notAfter then",
            "if now > request.notAfter then request.token = 'late' end if settled < #ARGV - 1 then"),
    LEASE(
            "A timeout whose lease ran out is given up",
            Finding.LOST,
            "lib/delivery-transitions.lua",
            "return retryAfter(entry, 0, now) end",
            "return bury(entry, 'Planted', now) end"),
    LONG_LEASE(
            "Leases last three times as long as they should",
            Finding.LATE,
            "lib/shards.lua",
            "function shards.open(request, keys)",
            "function shards.open(request, keys) request.lease = request.lease and 3 * request.lease"),
    RENEWAL(
            "The lease of a first attempt is not extended",
            Finding.UNEXPLAINED_REPEAT,
            "commands/renew.lua",
            "table.insert(leases, score)",
            "table.insert(leases, entry.attempt > 1 and score or redis.call('ZSCORE', timer.keys.leases,"
                    + " ids[i]))"),
    TOKEN(
            "An acknowledgement's token is not checked",
            Finding.LOST,
            "lib/settlements.lua",
            "if entry.token ~= settlement.token then",
            "if entry.token ~= settlement.token and settlement.op ~= 'finish' then"),
    STOP(
            "A stop answers `STOPPED` while the handler runs",
            Finding.AFTER_STOP,
            "lib/call-transitions.lua",
            "entry.state == 'firing' and 'FIRING' or 'STOPPED'",
            "'STOPPED'"),
    RECORD(
            "A plain call overlooks a record",
            Finding.AFTER_STOP,
            "lib/plain-calls.lua",
            "if readRecord(shard, batch, i, timer, recordsByTimer) ~= false then break end",
            ""),
    DEADLINE(
            "Timers are claimed 20 ms ahead",
            Finding.EARLY,
            "lib/claims.lua",
            "shards.digits(round.shard.now)",
            "shards.digits(round.shard.now + 20000)"),
    SECOND_START(
            "A start that answers `ALREADY_RUNNING` moves the deadline",
            Finding.NEVER_STARTED,
            "lib/plain-calls.lua",
            "timer.keys.due, 'NX', command.score",
            "timer.keys.due, command.score"),
    STAGE(
            "A second stage comes after half its time",
            Finding.EARLY,
            "lib/delivery-transitions.lua",
            "+ advance.delay)",
            "+ advance.delay / 2)"),
    PAUSE(
            "A paused timer can still be claimed",
            Finding.WHILE_PAUSED,
            "lib/listings.lua",
            "if entry.paused then return nil end",
            ""),
    RESUME(
            "A resume leaves the deadline where it was",
            Finding.EARLY,
            "lib/call-transitions.lua",
            "entry.due = shift(entry.due)",
            "entry.due = entry.due"),
    RESUME_ANSWER(
            "A resume returns true for a timer that was not paused",
            Finding.WRONG_ANSWER,
            "lib/call-transitions.lua",
            "if not entry.paused then return 0 end",
            "if not entry.paused then return 1 end"),
    LATE_START(
            "A start from before the last stop is applied",
            Finding.WRONG_ORDER,
            "lib/call-transitions.lua",
            " or sequence <= (entry.stopped or '')",
            ""),
    SUCCESSOR(
            "A timer that fires forgets the later start",
            Finding.LOST,
            "lib/entries.lua",
            "if left.at and entry.successor and",
            "if false and"),
    PAYLOAD(
            "A later start that takes over has the earlier one's payload",
            Finding.WRONG_EVENT,
            "lib/call-transitions.lua",
            "successor.takesSuccessorPayload = true",
            "successor.takesSuccessorPayload = nil"),
    REVIVAL(
            "A reschedule sets a timer going that has been stopped",
            Finding.REVIVED,
            "lib/reschedules.lua",
            "if not entries.isRunning(entry) then",
            "if entry.state == 'ended' then entry.state, entry.due = 'pending', now end"
                    + " if not entries.isRunning(entry) then"),
    FIRE_NOW(
            "`fireNow` leaves the deadline where it was",
            Finding.WRONG_ANSWER,
            "lib/call-transitions.lua",
            "entry.due > now or command.lapses",
            "false"),
    OWN_STAGE(
            "A start's own `after` of a stage is ignored",
            Finding.EARLY,
            "lib/stages.lua",
            "after = ownAfter or tonumber(after)",
            "after = tonumber(after)"),
    CHANGE(
            "Some changes fail between their stop and their start",
            Finding.HALF_CHANGE,
            "lib/calls.lua",
            "local workspace = opened[commands[n].timer]",
            "local workspace = opened[commands[n].timer]"
                    + " if n == 2 and string.find(id, '7%-QUICK') then refusal = { 'ERROR', 'Planted' } end");

    private static final String SCRIPTS = "io/github/sessiontimer/internal/store/redis/lua/";

    final String label;
    final Finding expected;
    private final String script;
    private final String original;
    private final String replacement;

    PlantedBug(String label, Finding expected, String script, String original, String replacement) {
        this.label = label;
        this.expected = expected;
        this.script = script;
        this.original = original;
        this.replacement = replacement;
    }

    /** The faults without which the bug does not show. */
    List<Kind> faults() {
        return switch (this) {
            case LEASE, LONG_LEASE -> List.of(Kind.KILL);
            case LATE_POLL -> List.of(Kind.REDIS_STALL);
            default -> List.of();
        };
    }

    Phase phase() {
        return this == LATE_POLL ? Phase.STALLS : Phase.FAULTS;
    }

    /** Writes the patched script under this classpath root, and returns its path. */
    Path writeTo(Path root) throws IOException {
        Path copy = root.resolve(SCRIPTS + script);
        Files.createDirectories(copy.getParent());
        return Files.writeString(copy, patch(new ClassPathResource(SCRIPTS + script).getContentAsString(UTF_8)));
    }

    String patch(String source) {
        int at = source.indexOf(original);
        if (at < 0 || at != source.lastIndexOf(original)) {
            throw new IllegalStateException(
                    "PlantedBug.%s no longer applies: %s must hold \"%s\" exactly once. Update the patch."
                            .formatted(name(), script, original));
        }
        return source.replace(original, replacement);
    }
}
