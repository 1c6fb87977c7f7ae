package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The stages that a start chooses for itself. */
abstract class OwnStagesContract extends Contract {

    private SessionTimer idle(String... settings) {
        instance(IDLE + " " + String.join(" ", settings));
        return timers.timer("idle");
    }

    @Test
    void eachStartHasItsOwnStagesOnWhicheverInstanceHandlesIt() {
        SessionTimer idle = idle("deliver=false");
        instance(IDLE);
        idle.start("slow", defaults().stage("close", ofMinutes(30)));
        idle.start("quick", defaults().stage("warn", ofMinutes(1)).stage("close", ofMinutes(1)));
        idle.start("unwarned", defaults().skipStage("warn").timeout(ofMinutes(7)));
        idle.start("unclosed", defaults().skipStage("close").stage("warn", ofMinutes(4)));

        advance(ofHours(1));

        assertThat(timeline())
                .containsExactly(
                        "quick warn at 1m",
                        "quick close at 2m",
                        "slow warn at 3m",
                        "unclosed warn at 4m",
                        "unwarned close at 7m",
                        "slow close at 33m");
        assertThat(idle.status("unclosed")).isEmpty();
    }

    @Test
    void theyHoldThroughAPauseARetryAndAReplay() {
        SessionTimer idle = idle("retry.max-attempts=2 retry.backoff=1m");
        handler = event -> failIf(heard.size() <= 2);
        idle.start("a", defaults().stage("close", ofMinutes(20)));
        idle.pause("a");
        advance(ofMinutes(10));
        idle.resume("a");
        advance(ofMinutes(10));
        assertThat(admin.replay("idle", "a")).isTrue();

        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a warn at 13m", "a warn at 14m", "a warn at 20m", "a close at 40m");
    }

    @Test
    void aStartThatTakesOverAfterALateStopBringsItsOwnStages() {
        SessionTimer idle = idle();
        idle.start("a", defaults().sequence(4).skipStage("close"));
        idle.start("a", defaults().sequence(6).stage("close", ofMinutes(9)));
        idle.stop("a", 5);

        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a warn at 3m", "a close at 12m");
    }

    @Test
    void theLastStageThatIsNotSkippedCountsAsTheLast() {
        SessionTimer idle = idle();
        List<Object> results = new CopyOnWriteArrayList<>();
        handler = event -> results.addAll(List.of(idle.pause("a"), idle.start("a", ofHours(5))));
        idle.start("a", defaults().skipStage("close"));

        advance(ofHours(1));

        assertThat(results).containsExactly(false, StartResult.STARTED);
    }

    @Test
    void aPostponedStageWaitsForItsOwnAfterAgain() {
        SessionTimer idle = idle("overdue.action=postpone");
        idle.start("a", defaults().skipStage("warn").stage("close", ofMinutes(7)));
        clock.skip(ofMinutes(20));

        advance(ofHours(1));

        assertThat(timeline()).containsExactly("a close at 27m");
    }

    @Test
    void anUnknownStageOrSkippingAllIsRefusedWithTheListOfStages() {
        SessionTimer idle = idle();
        for (StartOptions options : List.of(
                defaults().stage("clsoe", ofMinutes(1)),
                defaults().skipStage("clsoe"),
                defaults().skipStage("warn").skipStage("close"))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> idle.start("a", options))
                    .withMessageContaining("warn, close");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> idle.reschedule("a", options))
                    .withMessageContaining("warn, close");
        }
        assertThat(idle.status("a")).isEmpty();
    }
}
