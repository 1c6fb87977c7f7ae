package io.github.sessiontimer.operator;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The page's address, its ways through a list, and its times. */
class PageViewsTest extends InTheBrowser {

    @Test
    void theAddressNamesTheTimerThatThePageHasChosen() {
        timer("sla").start("busy", in("acme"));
        open("");
        assertThat(page).hasURL(endpoint() + "/ui?timer=sla");
    }

    @Test
    void anSlaIsListedByItsBreachAndShowsItsTimeUsed() {
        timer("reply").start("early-reminder", in("acme").stage("remind", Duration.ofHours(1)));
        timer("reply").start("early-breach", in("acme").used(Duration.ofMinutes(95)));
        open("?timer=reply");
        assertThat(rows().first()).containsText("early-reminder");

        link("By breach").click();

        assertThat(rows().first()).containsText("early-breach");
        link("early-breach").click();
        assertThat(page.locator("#session td[data-label=Used]")).containsText("35");
        assertThat(page.locator("#session td[data-label=Deadlines] time")).hasCount(2);
        screenshot("sla");
    }

    @Test
    void theViewOutlastsALogin() {
        open("");
        page.locator("#search input").fill(MARKUP);
        button("Find").click();
        assertThat(page.locator("#session-id")).hasText(MARKUP);
        link("invoice").click();
        assertThat(page.locator("#list-title")).hasText("invoice");
        link("Dead").click();
        assertThat(page.locator("#list")).containsText("0 dead letters");
        String address = page.url();

        page.context().clearCookies();
        signIn(address);

        assertThat(page.locator("#list")).containsText("0 dead letters");
        assertThat(page.locator("#session-id")).hasText(MARKUP);
        assertThat(page).hasURL(address);
    }

    @Test
    void aTrailingSlashAndAFragmentLeadToTheSameView() {
        open("");
        page.navigate(endpoint() + "/ui/#timer=invoice&state=dead");

        assertThat(page).hasURL(endpoint() + "/ui?timer=invoice&state=dead");
        assertThat(page.locator("#list")).containsText("0 dead letters");
        assertThat(page.request().get(endpoint() + "/a/b/c/d").status()).isEqualTo(404);
    }

    @Test
    void thereIsAWayBackAPageEvenAfterAReload() {
        for (int i = 100; i < 160; i++) {
            timer("sla").start("t-" + i, in("acme").timeout(Duration.ofMinutes(i)));
        }
        open("?timer=sla");
        link("Next page").click();
        assertThat(rows().first()).containsText("t-125");
        link("Next page").click();
        assertThat(rows().first()).containsText("t-150");
        page.reload();

        link("Previous page").click();
        assertThat(rows().first()).containsText("t-125");
        link("Previous page").click();
        assertThat(rows().first()).containsText("t-100");
        assertThat(link("Previous page")).hasCount(0);
    }

    @Test
    void theLongestPausedCanComeFirst() {
        for (int i = 100; i < 130; i++) {
            timer("sla").start("t-" + i, in("acme").timeout(Duration.ofHours(200 - i)));
            timer("sla").pause("t-" + i);
        }
        open("?timer=sla&state=paused");
        assertThat(rows().first()).containsText("t-129");

        link("Longest paused").click();
        assertThat(rows().first()).containsText("t-100");
        page.locator("#list").scrollIntoViewIfNeeded();
        screenshot("longest-paused");
        link("Next page").click();
        assertThat(rows()).containsText(new String[] {"t-125", "t-126", "t-127", "t-128", "t-129"});
        assertThat(rows()).hasCount(5);
        link("Due next").click();
        assertThat(page.locator("#list")).containsText("0 pending timers");
    }

    @Test
    void aWrongClockInTheBrowserChangesNoTime() {
        timer("sla").start("soon", in("acme").timeout(Duration.ofMinutes(50)));
        bury("soon");
        for (int hours : List.of(-5, 5)) {
            page = chromium.newPage();
            page.clock()
                    .setFixedTime(Instant.now().plus(Duration.ofHours(hours)).toEpochMilli());
            open("?session=soon");

            assertThat(page.locator("#session [data-label=Due]")).hasText(Pattern.compile("^in 4\\d min( \\d+ s)?$"));
            assertThat(page.locator("#session [data-label=Died]"))
                    .hasText(Pattern.compile("^(under 1 s|\\d+ s|\\d min.*) ago$"));
        }
    }

    @Test
    void theHistoryHasAllItsTimesInTheBrowsersZone() {
        Instant deadline = Instant.now().plus(Duration.ofHours(2));
        timer("sla").start("zoned", in("acme").deadline(deadline));
        open("?session=zoned");

        String time = DateTimeFormatter.ofPattern("h:mm:ss").format(deadline.atZone(Chromium.ZONE));
        assertThat(page.locator(".timeline p")).containsText(new Pattern[] {
            Pattern.compile("due at .* " + time + ".[AP]M GMT\\+5:45$"), Pattern.compile("GMT\\+5:45")
        });
    }

    @Test
    void aSessionShowsWhyItsDeadLetterDied() {
        bury("order-5");
        open("?session=order-5");
        assertThat(page.locator("#dead-letters [data-label=Error]")).containsText("No address for order-5");
    }
}
