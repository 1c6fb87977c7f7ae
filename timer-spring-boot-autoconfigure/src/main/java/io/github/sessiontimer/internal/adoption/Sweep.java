package io.github.sessiontimer.internal.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.adoption.OldSet.Entry;
import io.github.sessiontimer.internal.adoption.OldSet.Survey;
import io.github.sessiontimer.internal.config.Settings.Adoption;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Goes round one old set and its ledger on a thread of its own, a page at a time. It adopts what old instances have
 * started, earliest first, stops what they have stopped, and finishes what a crash has left halfway.
 */
final class Sweep {

    private static final Log log = LogFactory.getLog(AdoptingStore.class);

    /** Between two pages of the ledger, and between two looks at a set that has nothing to adopt. */
    private static final Duration PAUSE = Duration.ofMillis(50);

    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(500);

    private final Adoption adoption;
    private final OldSet oldSet;
    private final OldSetSync sync;
    private final LeftEntries left;

    private @Nullable Thread thread;
    private String cursor = "0";
    private long passedOver;
    private String lastError = "";

    Sweep(Adoption adoption, OldSet oldSet, OldSetSync sync) {
        this.adoption = adoption;
        this.oldSet = oldSet;
        this.sync = sync;
        this.left = new LeftEntries(adoption);
    }

    /** A Redis that is away is no error. */
    void verify() {
        try {
            oldSet.survey(0, "0").thenCompose(readable -> oldSet.touch()).join();
        } catch (CompletionException e) {
            Throwable cause = Objects.requireNonNull(e.getCause());
            if (!(cause instanceof TimerStoreUnavailableException)) {
                throw new SetupException(
                        "The timer '%s' cannot adopt from the key '%s'. %s"
                                .formatted(adoption.timer().name(), adoption.key(), cause.getMessage()),
                        "Name a sorted set in adopt-from. Under an ACL, grant that key and +hlen +hexists +hscan"
                                + " +unlink.");
            }
        }
    }

    /** Old instances cannot fire what has been adopted, so the sweep rests while this one does not claim the timer. */
    synchronized void start(Predicate<TimerDefinition> claimed) {
        thread = new Thread(() -> run(claimed), "session-timer-adoption");
        thread.setDaemon(true);
        thread.start();
    }

    synchronized void stop() {
        if (thread != null) {
            thread.interrupt();
            try {
                thread.join();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            thread = null;
        }
    }

    private void run(Predicate<TimerDefinition> claimed) {
        try {
            while (!Thread.interrupted()) {
                Duration pause = claimed.test(adoption.timer()) ? tryStep() : PAUSE;
                Thread.sleep(pause.toMillis());
            }
        } catch (InterruptedException stopped) {
            // What is under way ends by itself, or is finished by another instance.
        }
    }

    private Duration tryStep() throws InterruptedException {
        try {
            return step() ? Duration.ZERO : PAUSE;
        } catch (ExecutionException | RuntimeException e) {
            // The store logs an outage itself.
            if (!(e.getCause() instanceof TimerStoreUnavailableException) && !lastError.equals(e.toString())) {
                lastError = e.toString();
                log.error("Cannot adopt from the key '" + adoption.key() + "'. Trying on.", e);
            }
            return PAUSE_AFTER_FAILURE;
        }
    }

    /** Returns whether there seems to be a backlog to adopt. */
    private boolean step() throws InterruptedException, ExecutionException {
        Survey page = oldSet.survey(passedOver, cursor).get();
        cursor = page.cursor();
        List<CompletableFuture<Boolean>> adopted = new ArrayList<>();
        page.entries().forEach(entry -> adopted.add(adopt(entry)));
        List<CompletableFuture<?>> all = new ArrayList<>(adopted);
        page.doubtful().forEach(sessionId -> all.add(sync.align(sessionId, "")));
        CompletableFuture.allOf(all.toArray(CompletableFuture<?>[]::new)).get();

        long moved = adopted.stream().filter(CompletableFuture::join).count();
        passedOver = adopted.isEmpty() ? 0 : passedOver + adopted.size() - moved;
        return adopted.size() == OldSet.PAGE && moved > 0;
    }

    /** Completes with false if the entry stays where it is. */
    private CompletableFuture<Boolean> adopt(Entry entry) {
        String sessionId = Members.sessionIdOf(entry.member());
        if (sessionId == null) {
            left.report(entry, Members.flawOf(entry.member()));
            return CompletableFuture.completedFuture(false);
        }
        return sync.align(sessionId, new String(entry.member(), UTF_8)).thenApply(seen -> {
            if (seen.flaw() != null) {
                left.report(entry, seen.flaw());
            }
            return seen.flaw() == null;
        });
    }
}
