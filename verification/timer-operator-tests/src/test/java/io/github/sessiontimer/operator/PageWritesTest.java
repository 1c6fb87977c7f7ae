package io.github.sessiontimer.operator;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.TimerStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A write does what the page has asked, and the page tells the truth about how it went. */
class PageWritesTest extends InTheBrowser {

    private static final String SLA_WRITES = "**/sla/session";

    @Test
    void oneSessionsTimersArePausedResumedAndStopped() {
        timer("sla").start("t-1", in("acme"));
        timer("default").start("t-1", in("acme").timeout(Duration.ofHours(1)));
        bury("t-1");
        open("?session=t-1");

        button("Pause: sla of t-1").click();
        confirm("Pause sla of t-1?", "Pause", "Paused sla of t-1.");
        assertThat(stateOf("t-1")).isEqualTo(TimerStatus.State.PAUSED);
        assertThat(button("Resume: sla of t-1")).isFocused();
        screenshot("session-actions");
        button("Resume: sla of t-1").click();
        confirm("Resume sla of t-1?", "Resume", "Resumed sla of t-1.");
        assertThat(stateOf("t-1")).isEqualTo(TimerStatus.State.PENDING);
        button("Stop: sla of t-1").click();
        confirm("Stop sla of t-1?", "Stop", "Stopped sla of t-1.");
        assertThat(timer("sla").status("t-1")).isEmpty();
        assertThat(timer("default").status("t-1")).isPresent();

        button("Stop all: t-1").click();
        confirm("Stop all timers of t-1?", "Stop", "Stopped 2 timers.");
        assertThat(timer("default").status("t-1")).isEmpty();
        assertThat(deadLetters()).isZero();
    }

    @Test
    void aSessionIsErased() {
        timer("sla").start("forget-me", in("acme"));
        bury("forget-me", "keep-me");
        open("?session=forget-me");

        button("Erase: forget-me").click();
        confirm("Erase forget-me from Redis?", "Erase", "Erased forget-me.");

        assertThat(page.locator("#session table")).hasCount(0);
        assertThat(timer("sla").status("forget-me")).isEmpty();
        assertThat(deadSessions()).containsExactly("keep-me");
    }

    @ParameterizedTest
    @CsvSource({"Discard, Discarded, -5", "Discard, Discarded, 5", "Replay, Replayed, 5"})
    void deadLettersThatDieWhileThePageAsksAreLeftAlone(String verb, String done, int hoursOff) {
        bury("counted-1", "counted-2");
        page.clock().setFixedTime(Instant.now().plus(Duration.ofHours(hoursOff)).toEpochMilli());
        open("?timer=invoice&state=dead");
        button(verb + " all: invoice").click();
        assertThat(page.getByRole(AriaRole.DIALOG)).isVisible();
        bury("later");
        assertThat(rows()).hasCount(3);
        desk.mended.addAll(List.of("counted-1", "counted-2", "later"));

        confirm(verb + " 2 dead letters of invoice?", verb, done + " 2 dead letters.");

        assertThat(deadSessions()).containsExactly("later");
    }

    @Test
    void fireNowLeavesAloneAStageThatItDidNotAskAbout() {
        timer("sla").start("moves-on", in("acme"));
        open("?timer=sla");
        button("Fire now: moves-on").click();
        assertThat(page.locator("#consequence")).containsText("Its stage remind");
        timer("sla").fireNow("moves-on");
        eventually(() -> timer("sla").status("moves-on").orElseThrow().stage().equals("breach"));

        answer("Fire now");

        assertThat(page.locator("#outcome")).containsText("has gone on to its stage breach, which was not fired");
        assertThat(timer("sla").status("moves-on").orElseThrow().remaining()).isGreaterThan(Duration.ofMinutes(50));
    }

    @Test
    void aWriteThatAProxyGaveUpOnMayHaveHappenedAndItsBannerGoes() {
        timer("sla").start("slow", in("acme"));
        page.clock().install();
        open("?session=slow");
        page.route(SLA_WRITES, route -> {
            route.fetch();
            route.fulfill(new Route.FulfillOptions().setStatus(504).setBody("Gateway Timeout"));
        });

        button("Pause: sla of slow").click();
        answer("Pause");

        assertThat(page.locator("#outcome")).containsText(Pattern.compile("^That may have happened.*status 504"));
        assertThat(button("Resume: sla of slow")).isVisible();
        screenshot("unknown-outcome");
        page.clock().fastForward(15_000);
        assertThat(page.locator("#outcome")).isEmpty();
    }

    @Test
    void aWriteThatIsRefusedHasFailed() {
        timer("sla").start("gone", in("acme"));
        open("?session=gone");
        button("Pause: sla of gone").click();
        timer("sla").stop("gone");

        answer("Pause");

        assertThat(page.locator("#outcome")).containsText(Pattern.compile("^That has failed.*no stage to come"));
    }

    @Test
    void theButtonsWorkAgainAfterAWriteThatHangs() {
        timer("sla").start("hangs", in("acme"));
        page.clock().install();
        open("?session=hangs");
        AtomicBoolean answering = new AtomicBoolean();
        page.route(SLA_WRITES, route -> {
            if (answering.getAndSet(true)) {
                route.resume();
            }
        });
        button("Pause: sla of hangs").click();
        answer("Pause");
        page.waitForCondition(answering::get);
        page.clock().fastForward(20_000);
        assertThat(page.locator("#outcome")).containsText("That may have happened");

        button("Pause: sla of hangs").click();

        confirm("Pause sla of hangs?", "Pause", "Paused sla of hangs.");
        assertThat(page.locator("#outcome")).hasClass("");
    }

    @Test
    void theFocusGoesToTheRowThatTakesThePlaceOfOneThatHasGone() {
        List.of("a", "b", "c", "d").forEach(InTheBrowser::bury);
        open("?timer=invoice&state=dead");

        button("Discard: b").focus();
        List.of("Enter", "Tab", "Enter").forEach(page.keyboard()::press);
        assertThat(button("Discard: c")).isFocused();

        page.keyboard().press("Enter");
        admin.discard("invoice", "c");
        assertThat(rows()).hasCount(2);
        page.keyboard().press("Escape");
        assertThat(button("Discard: d")).isFocused();
    }

    private static List<String> deadSessions() {
        return admin.deadLetters("invoice", 0).stream()
                .map(DeadLetter::sessionId)
                .toList();
    }

    private static TimerStatus.State stateOf(String sessionId) {
        return timer("sla").status(sessionId).orElseThrow().state();
    }
}
