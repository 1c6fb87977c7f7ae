package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.store.search.TimerCounts;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A suspended group does not make its timer overdue, and hides nothing that is. */
abstract class SuspendedOverdueContract extends Contract {

    private Instance instance;

    @Test
    void aSuspendedGroupsBacklogIsCountedApartUntilItIsResumed() {
        instance = instance();
        admin.suspendGroup("acme");
        startAll(timers, sessions(300), defaults().timeout(ZERO).group("acme"));

        advance(ofSeconds(65));
        assertOverdue(ZERO, ofSeconds(65));

        admin.resumeGroup("acme");
        assertOverdue(ofSeconds(65), ZERO);
    }

    @Test
    void whatIsLateBehindASuspendedGroupStillShows() {
        instance = instance();
        admin.suspendGroup("acme");
        startDue("a", "acme");
        clock.skip(ofSeconds(10));
        startDue("g-1", "globex");
        clock.skip(ofSeconds(10));
        startDue("g-2", "globex");
        clock.skip(ofSeconds(10));
        timers.start("plain", ZERO);
        clock.skip(ofSeconds(10));
        assertOverdue(ofSeconds(30), ofSeconds(40));

        claimAndVanish(instance, "default", "timeout");
        timers.stop("g-1");
        assertOverdue(ofSeconds(20), ofSeconds(40));
    }

    @Test
    void theSameHoldsForTimersThatWaitBehindAnOwedDelivery() {
        instance = instance();
        startDue("a", "acme");
        startDue("g", "globex");
        claimAndVanish(instance, "default", "timeout");
        claimAndVanish(instance, "default", "timeout");
        admin.suspendGroup("acme");

        startDue("a", "acme");
        clock.skip(ofSeconds(10));
        assertOverdue(ZERO, ofSeconds(10));

        startDue("g", "globex");
        clock.skip(ofSeconds(7));
        assertOverdue(ofSeconds(7), ofSeconds(17));
    }

    @Test
    void anOrderedTimerIsOverdueOnceAnotherGroupWaitsBehindTheSuspendedOne() {
        instance = instance("timers.default.ordered=true");
        admin.suspendGroup("acme");
        startDue("a", "acme");

        advance(ofSeconds(10));
        assertOverdue(ZERO, ofSeconds(10));

        startDue("g", "globex");
        advance(ofSeconds(30));
        assertOverdue(ofSeconds(30), ofSeconds(40));
    }

    @Test
    void amongManyGroupsThatAreDueNoLateOneIsHidden() {
        instance = instance();
        admin.suspendGroup("acme");
        startDue("a", "acme");
        clock.skip(ofSeconds(10));
        startDue("late", "late");
        clock.skip(ofSeconds(10));
        sessions(600).forEach(id -> startDue(id, id));

        assertThat(counts().overdue()).isBetween(ofSeconds(10), ofSeconds(20));
    }

    private void startDue(String sessionId, String group) {
        timers.start(sessionId, defaults().timeout(ZERO).group(group));
    }

    private void assertOverdue(Duration others, Duration suspended) {
        TimerCounts counts = counts();
        assertThat(List.of(counts.overdue(), counts.suspendedOverdue())).containsExactly(others, suspended);
    }

    private TimerCounts counts() {
        return instance.store().counts(instance.definition("default")).join();
    }
}
