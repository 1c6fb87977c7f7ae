package io.github.sessiontimer.internal.move;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.RedisSetupException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a move. It keeps no record of its progress: what is left in the old keys is what is left to do. Each
 * step may be made twice, and is refused by a shard that has gone on, so any attempt can end anywhere.
 */
final class Move {

    private static final Log log = LogFactory.getLog(Move.class);

    /** Longer than a server takes to get a write to its disk and its replicas. */
    private static final Duration SETTLING = Duration.ofSeconds(2);

    private static final int MAX_KEYS_NAMED = 20;

    private final MoveCalls calls;
    private final MoveSettings settings;
    private final Route route;
    private final Source source;
    private final OldInstances oldInstances;
    private boolean begun;

    Move(MoveCalls calls, MoveSettings settings) {
        this.calls = calls;
        this.settings = settings;
        this.route = calls.route();
        this.source = route.fromFormat() == 1 ? new Format1Source(calls) : new Format2Source(calls, route.fromShards());
        this.oldInstances = new OldInstances(calls, source, settings);
    }

    void run() {
        while (true) {
            calls.awaitTurn();
            try {
                moveWhatIsLeft();
                return;
            } catch (SessionTimerException e) {
                if (Failures.errorReply(e).contains("OOM ")) {
                    throw tooLittleRoom(e);
                }
                // Otherwise another instance has got further, or Redis has lost its last writes.
                if (!Failures.isUnprepared(e)) {
                    throw e;
                }
            } finally {
                calls.endTurn();
            }
        }
    }

    private void moveWhatIsLeft() {
        List<String> layouts =
                IntStream.range(0, calls.shards()).mapToObj(calls::layout).toList();
        if (!layouts.contains(route.before()) && !layouts.contains(route.underWay())) {
            return;
        }
        begun = !layouts.get(0).equals(route.before());
        checkLayouts(layouts);
        checkCommands();
        if (!begun) {
            checkKeys(layouts);
            oldInstances.awaitEnd();
        }
        log.info("Moving the timers of namespace '%s' %s.".formatted(settings.namespace(), route));
        List<Integer> closed = close(layouts);
        Carrier carrier = new Carrier(calls, source, closed, settings);
        Survey survey = carryAll(carrier, closed);
        new MetaFields(calls, source, closed).handOver();
        log.info("Moved the timers of namespace '%s': %d entries.".formatted(settings.namespace(), carrier.entries()));
        if (route.fromFormat() == 1) {
            warnOfUndeclaredTimers(survey);
        }
        if (!survey.otherKeys().isEmpty()) {
            log.warn("The move does not know what these keys hold, and has left that alone (%d in all): %s"
                    .formatted(
                            survey.otherKeys().size(),
                            survey.otherKeys().stream().limit(MAX_KEYS_NAMED).toList()));
        }
    }

    /** Format 1 does not tell whose they are, and this application's {@code stopAll} must not stop another's. */
    private void warnOfUndeclaredTimers(Survey survey) {
        List<String> undeclared = survey.newTimers().stream()
                .filter(timer -> !settings.timers().contains(timer))
                .toList();
        if (!undeclared.isEmpty()) {
            log.warn(("Namespace '%s' also has the timers %s, which have been moved, but which this service does not"
                            + " declare. If another service does, there is nothing to do. Otherwise nothing delivers,"
                            + " stops, erases or counts their entries: declare each under session-timer.timers until"
                            + " it is empty, or name it in its successor's stored-as.")
                    .formatted(settings.namespace(), undeclared));
        }
    }

    /** Keeps every instance out of the shards that are not finished, and returns these. Shard 0 is the first. */
    private List<Integer> close(List<String> layouts) {
        List<Integer> closed = new ArrayList<>();
        for (int shard = 0; shard < layouts.size(); shard++) {
            String layout = layouts.get(shard);
            if (layout.equals(route.after()) || (layout.isEmpty() && !calls.isNew(shard))) {
                continue;
            }
            if (!layout.equals(route.underWay())) {
                calls.changeLayout(shard, layout, route.underWay(), List.of());
            }
            begun = true;
            closed.add(shard);
        }
        return closed;
    }

    /** Goes on until a survey finds nothing new, as one can miss keys whose slot migrates. Returns the last. */
    private Survey carryAll(Carrier carrier, List<Integer> closed) {
        Set<Family> carried = new HashSet<>();
        Survey survey = Survey.of(calls, source, closed);
        if (route.changesShards() && survey.servers() > 1) {
            // A server that fails may lose its last writes, while another keeps the removals that followed them.
            survey.families().forEach(carrier::copy);
            calls.pause(SETTLING);
        }
        while (!carried.containsAll(survey.families())) {
            survey.families().stream().filter(carried::add).forEach(carrier::move);
            survey = Survey.of(calls, source, closed);
        }
        return survey;
    }

    private void checkLayouts(List<String> layouts) {
        // A finished shard takes nothing in, so no other may still have timers for it.
        boolean mayBeFinished = !route.changesShards() || !layouts.contains(route.before());
        for (int shard = 0; shard < layouts.size(); shard++) {
            String layout = layouts.get(shard);
            if (!List.of("", route.before(), route.underWay()).contains(layout)
                    && !(mayBeFinished && layout.equals(route.after()))) {
                throw refusal(
                        "%s has the layout '%s', which does not fit the others"
                                .formatted(calls.key(shard, "meta"), layout),
                        "Restore all of the namespace's keys from one snapshot.",
                        null);
            }
        }
    }

    private void checkCommands() {
        Map<String, String> refused = calls.refusedCommands();
        if (!refused.isEmpty()) {
            throw refusal(
                    "Redis does not let scripts run %s: %s"
                            .formatted(
                                    String.join(", ", refused.keySet()),
                                    refused.values().iterator().next()),
                    ("Grant +%s in the Redis user's ACL. If the service has no such command, copy the keys to a Redis"
                                    + " that has, start one instance there, and copy them back.")
                            .formatted(String.join(" +", refused.keySet()).toLowerCase(Locale.ROOT)),
                    null);
        }
    }

    private void checkKeys(List<String> layouts) {
        List<Integer> shards = IntStream.range(0, layouts.size())
                .filter(shard -> layouts.get(shard).equals(route.before()))
                .boxed()
                .toList();
        Survey survey = Survey.of(calls, source, shards);
        // Their entries would take the place of those that move.
        if (!survey.newKeys().isEmpty() && calls.layout(0).equals(route.before())) {
            throw refusal(
                    "an earlier move has left keys such as " + survey.newKeys().first(),
                    "Delete the namespace's keys that have ':of-%d:' in their names.".formatted(route.toShards()),
                    null);
        }
        for (Family family : survey.families()) {
            List<Table> tables = source.walks(family).stream().map(Walk::listed).toList();
            for (int shard : shards) {
                calls.findWrongType(shard, tables).ifPresent(problem -> {
                    throw refusal(problem, "Rename or delete it.", null);
                });
            }
        }
    }

    private SessionTimerException tooLittleRoom(SessionTimerException cause) {
        return refusal("Redis has too little room", "Raise its maxmemory, or free memory, and start again.", cause);
    }

    private SessionTimerException refusal(String reason, String fix, @Nullable Throwable cause) {
        String state = begun
                ? "Nothing is lost, and the move goes on from where it stopped."
                : "Nothing is lost or changed, and the old instances can still run.";
        return RedisSetupException.failure(
                "The timers of namespace '%s' cannot be moved %s, as %s. %s"
                        .formatted(settings.namespace(), route, reason, state),
                fix,
                cause);
    }
}
