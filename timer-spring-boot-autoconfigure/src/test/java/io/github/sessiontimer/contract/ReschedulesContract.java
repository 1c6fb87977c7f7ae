package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartResult;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Moving a running timer's deadline. */
abstract class ReschedulesContract extends Contract {

    @Test
    void aRescheduleMovesTheDeadlineAndKeepsThePayloadAndTheNumbers() {
        instance();
        timers.start("a", defaults().payload("kept").sequence(7));
        timers.start("b", defaults().payload("old"));
        timers.start("plain");
        advance(ofMinutes(2));

        assertThat(timers.reschedule("a", ofMinutes(10))).isTrue();
        assertThat(timers.reschedule("b", defaults().payload("new"))).isTrue();
        assertThat(timers.reschedule("plain", defaults().deadline(at(ofMinutes(4)))))
                .isTrue();
        assertThat(timers.start("a", defaults().sequence(7))).isEqualTo(StartResult.STALE);
        advance(ofHours(1));

        assertThat(timeline()).containsExactly("plain at 4m", "b at 5m", "a at 12m");
        assertThat(each(Contract::text)).containsExactly(null, "new", "kept");
    }

    @Test
    void nothingRevivesATimerThatIsStoppedFiredOrDead() {
        instance("retry.max-attempts=1 keep-fired=1h");
        handler = event -> failIf(event.sessionId().equals("dead"));
        startAll(timers, List.of("stopped", "fired", "dead"), defaults().sequence(1));
        timers.stop("stopped", 2);
        advance(ofMinutes(5));

        for (String id : List.of("absent", "stopped", "fired", "dead")) {
            assertThat(List.of(timers.reschedule(id, ofMinutes(1)), timers.fireNow(id)))
                    .as(id)
                    .containsOnly(false);
        }
        assertThat(timers.start("stopped", defaults().sequence(2))).isEqualTo(StartResult.STALE);
        advance(ofHours(1));

        assertThat(timeline()).containsExactlyInAnyOrder("fired at 5m", "dead at 5m");
    }

    @Test
    void aPausedTimerStaysPausedAfterARescheduleButNotAfterFireNow() {
        instance();
        startAll(timers, List.of("moved", "fired"), defaults());
        timers.pause("moved");
        timers.pause("fired");
        advance(ofMinutes(10));

        assertThat(timers.reschedule("moved", ofMinutes(1))).isTrue();
        assertThat(timers.fireNow("fired")).isTrue();
        advance(ofMinutes(10));
        timers.resume("moved");
        advance(ofMinutes(10));

        assertThat(timeline()).containsExactly("fired at 10m", "moved at 21m");
    }

    @Test
    void aRetryBecomesANewEventByARescheduleAndStaysTheSameByFireNow() {
        instance("retry.backoff=5m");
        handler = event -> failIf(heard.size() <= 2);
        timers.start("a");
        advance(ofMinutes(6));
        assertThat(timers.fireNow("a")).isTrue();
        advance(ofMinutes(1));
        assertThat(timers.reschedule("a", ofMinutes(20))).isTrue();

        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a at 5m", "a at 6m", "a at 27m");
        assertThat(each(SessionTimeoutEvent::attempt)).containsExactly(1, 2, 1);
        List<String> ids = each(SessionTimeoutEvent::eventId);
        assertThat(ids.get(1)).isEqualTo(ids.get(0)).isNotEqualTo(ids.get(2));
    }

    @Test
    void inAHandlerOnlyTheStagesToComeChange() {
        instance(IDLE);
        SessionTimer idle = timers.timer("idle");
        List<Boolean> results = new CopyOnWriteArrayList<>();
        handler = event -> results.addAll(List.of(
                idle.fireNow("a"),
                idle.reschedule("a", defaults().timeout(ofHours(1)).stage("close", ofMinutes(9)))));
        idle.start("a");

        advance(ofHours(2));

        assertThat(timeline()).containsExactly("a warn at 3m", "a close at 12m");
        assertThat(results).containsExactly(false, true, false, false);
    }

    @Test
    void aNewAfterOfTheCurrentStageCountsFromNowAndASkipGoesOnToTheNext() {
        instance(IDLE);
        SessionTimer idle = timers.timer("idle");
        startAll(idle, List.of("longer", "unwarned", "unclosed"), defaults());
        advance(ofMinutes(2));
        idle.reschedule("longer", defaults().stage("warn", ofMinutes(10)));
        idle.reschedule("unwarned", defaults().skipStage("warn"));
        advance(ofMinutes(2));
        assertThat(idle.reschedule("unclosed", defaults().skipStage("close"))).isTrue();

        advance(ofHours(1));

        assertThat(timeline())
                .containsExactly(
                        "unclosed warn at 3m", "unwarned close at 4m", "longer warn at 12m", "longer close at 14m");
    }

    @Test
    void theLifetimeCutsARescheduleAndNumbersAndRestartsAreRefused() {
        instance("max-lifetime=8m");
        timers.start("a");

        timers.reschedule("a", ofHours(1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> timers.reschedule("a", defaults().sequence(1)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> timers.reschedule("a", defaults().restart()));
        advance(ofHours(2));

        assertThat(timeline()).containsExactly("a at 8m");
    }

    @Test
    void aChangeTakesItsStepsInOrderAndNumbersOnlyItsStartsAndStops() {
        instance(IDLE);
        timers.start("a");

        SessionChange.Result result = timers.change("a")
                .pause("default")
                .start("idle")
                .reschedule("idle", defaults().timeout(ofMinutes(1)))
                .sequence(3)
                .applyAsync()
                .toCompletableFuture()
                .join();
        advance(ofMinutes(10));
        timers.change("a").resume("default").apply();
        advance(ofMinutes(10));

        assertThat(result).isEqualTo(new SessionChange.Result(Map.of("idle", StartResult.STARTED), Map.of()));
        assertThat(timeline()).containsExactly("a warn at 1m", "a close at 3m", "a at 15m");
    }
}
