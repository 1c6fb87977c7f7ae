package io.github.sessiontimer.compatibility;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.compatibility.Messages.Stopped;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Stops timers of a backlog near the one that its host heard last, so that the stops meet timers that are handled,
 * claimed and still waiting. It takes only even or only odd numbers, and each once, so no timer gets two stops.
 */
final class BacklogStopper {

    private final CompletableFuture<List<Stopped>> results;
    private volatile boolean finished;

    BacklogStopper(SessionTimer timer, HostListeners listeners, int parity) {
        results = CompletableFuture.supplyAsync(() -> keepStopping(timer, listeners, parity));
    }

    List<Stopped> finish() {
        finished = true;
        return results.join();
    }

    private List<Stopped> keepStopping(SessionTimer timer, HostListeners listeners, int parity) {
        Random random = new Random(parity);
        Set<String> tried = new HashSet<>();
        List<Stopped> stops = new ArrayList<>();
        while (!finished) {
            // Lone stops and batches of them take different ways to Redis.
            int together = random.nextBoolean() ? 1 : 30;
            List<CompletableFuture<Stopped>> calls = listeners.awaitNextOfBacklog().stream()
                    .flatMapToInt(heard -> random.ints(together, heard, heard + 3000))
                    .mapToObj(number -> Backlog.sessionId(number / 2 * 2 + parity))
                    .filter(tried::add)
                    .map(id -> timer.async()
                            .stop(id)
                            .thenApply(result -> new Stopped(id, result))
                            .toCompletableFuture())
                    .toList();
            calls.forEach(call -> stops.add(call.join()));
        }
        return stops;
    }
}
