package io.github.sessiontimer.operator;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.github.sessiontimer.DeadLetter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The page shows which groups are behind, and acts on one of them. */
class PageGroupsTest extends InTheBrowser {

    @AfterEach
    void resumeAllGroups() {
        desk.gate.complete(null);
        for (String group : admin.suspendedGroups()) {
            admin.stopGroup(group);
            admin.resumeGroup(group);
        }
    }

    @Test
    void theTenantThatIsBehindIsFoundSuspendedAndResumed() {
        desk.gate = new CompletableFuture<>();
        IntStream.range(0, 30).forEach(n -> startDue("hung-" + n, "acme"));
        timer("sla").start("t-1", in("globex"));
        admin.suspendGroup("initech");
        open("?timer=sla");

        assertThat(groups()).hasText(new Pattern[] {
            Pattern.compile("^acmeBehinddefault24.* ago"), Pattern.compile("^initechSuspendedAllNothing")
        });
        assertThat(card("default")).containsText("the group 'acme' holds 6");
        screenshot("groups");

        button("Suspend group: acme").click();
        confirm("Suspend the group acme?", "Suspend", "The group acme is suspended on all instances.");
        assertThat(admin.suspendedGroups()).containsExactly("acme", "initech");
        assertThat(button("Resume group: acme")).isFocused();
        assertThat(card("default").locator(".badge")).hasText("Suspended groups wait");

        link("acme").click();
        assertThat(page.locator("#list-title")).hasText("default");
        assertThat(page.locator("#list")).containsText("24 pending timers in the group acme");

        desk.gate.complete(null);
        page.locator("#list").getByLabel("Resume group: acme").click();
        confirm("Resume the group acme?", "Resume", "The group acme is resumed.");
        eventually(() -> desk.handled.contains("hung-29"));
        button("Resume group: initech").click();
        answer("Resume");
        assertThat(page.locator("#groups")).isHidden();
    }

    @Test
    void withinAGroupOnlyTheDeadLettersThatWereCountedAreDiscarded() {
        bury("counted-1", "counted-2");
        timer("invoice").start("other", in("globex"));
        eventually(() -> deadLetters() == 3);
        open("?timer=invoice&state=dead&group=acme");
        button("Discard all: invoice in acme").click();
        assertThat(page.getByRole(AriaRole.DIALOG)).isVisible();
        bury("later");

        confirm("Discard 2 dead letters of invoice in the group acme?", "Discard", "Discarded 2 dead letters.");

        assertThat(admin.deadLetters("invoice", 0))
                .extracting(DeadLetter::sessionId)
                .containsExactlyInAnyOrder("other", "later");
    }

    @Test
    void anyNameStaysTextOnAPhoneAndABadOneGetsItsReason() {
        List<String> names = List.of(MARKUP, " acme ", "two\nlines", "\u2069\u202eשלום 42", "w".repeat(128));
        for (String name : names) {
            admin.suspendGroup(name);
            startDue("of " + name, name);
        }
        admin.suspendGroup("acme");
        page.setViewportSize(340, 1500);
        open("?timer=sla");
        assertThat(groups().filter(new Locator.FilterOptions().setHasText("default")))
                .hasCount(names.size());
        assertThat(page.locator("#groups .name").allTextContents()).containsAll(names);
        assertThat(page.locator("main img")).hasCount(0);
        assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(340);
        screenshot("groups-phone");

        for (String name : names) {
            Locator row =
                    groups().nth(page.locator("#groups .name").allTextContents().indexOf(name));
            row.getByRole(AriaRole.LINK).click();
            page.waitForFunction("name => document.querySelector('#list .bar .name')?.textContent === name", name);
            assertThat(rows()).hasCount(1);
            row.getByRole(AriaRole.BUTTON).click();
            assertThat(page.locator("#question .name").textContent()).isEqualTo(name);
            answer("Resume");
            eventually(() -> desk.handled.contains("of " + name));
            assertThat(groups()).hasCount(admin.suspendedGroups().size());
        }
        assertThat(admin.suspendedGroups()).containsExactly("acme");

        page.navigate(endpoint() + "/ui?timer=sla&group=" + "x".repeat(256));
        assertThat(page.locator("#list-content"))
                .hasText("The group has 256 bytes. It must be 1 to 128 bytes of UTF-8.");
    }

    private Locator groups() {
        return page.locator("#groups tbody tr");
    }

    private static void startDue(String sessionId, String group) {
        timer("default").start(sessionId, in(group).timeout(Duration.ZERO));
    }
}
