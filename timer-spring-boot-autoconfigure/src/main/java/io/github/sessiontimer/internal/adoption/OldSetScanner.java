package io.github.sessiontimer.internal.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.adoption.OldSet.Member;
import io.github.sessiontimer.internal.adoption.OldSet.Page;
import io.github.sessiontimer.internal.config.Settings.Adoption;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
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
 * Scans one old set and its ledger over and over, a page at a time, on a thread of its own. It adopts the timers that
 * old instances have started, earliest first, and stops those that they have stopped. It also finishes steps that a
 * crash has interrupted.
 */
final class OldSetScanner {

    private static final Log log = LogFactory.getLog(AdoptingStore.class);

    /** The pause between two pages, unless there is a backlog of entries to adopt. */
    private static final Duration PAUSE = Duration.ofMillis(50);

    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(500);

    private final Adoption adoption;
    private final OldSet oldSet;
    private final OldSetSync sync;
    private final SkippedEntryLog skippedEntries;

    private @Nullable Thread thread;
    private String cursor = "0";
    private long skipped;
    private String lastError = "";

    OldSetScanner(Adoption adoption, OldSet oldSet, OldSetSync sync) {
        this.adoption = adoption;
        this.oldSet = oldSet;
        this.sync = sync;
        this.skippedEntries = new SkippedEntryLog(adoption);
    }

    /** Fails start-up if Redis refuses to use the old set. A Redis that cannot be reached does not fail it. */
    void verify() {
        try {
            oldSet.scan(0, "0").thenCompose(readable -> oldSet.touch()).join();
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

    /**
     * The scanner is idle while this instance does not claim the timer, because old instances cannot fire what has been
     * adopted.
     */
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
            // Steps that are under way complete without this thread, or another instance finishes them.
        }
    }

    private Duration tryStep() throws InterruptedException {
        try {
            return step() ? Duration.ZERO : PAUSE;
        } catch (ExecutionException | RuntimeException e) {
            // The store logs an outage itself.
            if (!(e.getCause() instanceof TimerStoreUnavailableException) && !lastError.equals(e.toString())) {
                lastError = e.toString();
                log.error("Cannot adopt from the key '" + adoption.key() + "'. It is tried again.", e);
            }
            return PAUSE_AFTER_FAILURE;
        }
    }

    /** Returns whether there seems to be a backlog to adopt. */
    private boolean step() throws InterruptedException, ExecutionException {
        Page page = oldSet.scan(skipped, cursor).get();
        cursor = page.cursor();
        List<CompletableFuture<Boolean>> adopted = new ArrayList<>();
        page.entries().forEach(entry -> adopted.add(adopt(entry)));
        List<CompletableFuture<?>> all = new ArrayList<>(adopted);
        page.toRecheck().forEach(sessionId -> all.add(sync.synchronize(sessionId, "")));
        CompletableFuture.allOf(all.toArray(CompletableFuture<?>[]::new)).get();

        long moved = adopted.stream().filter(CompletableFuture::join).count();
        skipped = adopted.isEmpty() ? 0 : skipped + adopted.size() - moved;
        return adopted.size() == OldSet.PAGE_SIZE && moved > 0;
    }

    /** Completes with false if the entry stays where it is. */
    private CompletableFuture<Boolean> adopt(Member entry) {
        String sessionId = MemberSpellings.sessionIdOf(entry.member());
        if (sessionId == null) {
            skippedEntries.report(entry, MemberSpellings.skipReasonOf(entry.member()));
            return CompletableFuture.completedFuture(false);
        }
        return sync.synchronize(sessionId, new String(entry.member(), UTF_8)).thenApply(seen -> {
            if (seen.skipReason() != null) {
                skippedEntries.report(entry, seen.skipReason());
            }
            return seen.skipReason() == null;
        });
    }
}
