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
            listeners.awaitNextOfBacklog().ifPresent(heard -> {
                String id = Backlog.sessionId((heard + random.nextInt(3000)) / 2 * 2 + parity);
                if (tried.add(id)) {
                    stops.add(new Stopped(id, timer.stop(id)));
                }
            });
        }
        return stops;
    }
}
