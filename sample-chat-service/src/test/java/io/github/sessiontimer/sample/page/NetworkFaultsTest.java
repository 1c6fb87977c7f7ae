package io.github.sessiontimer.sample.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.microsoft.playwright.Route;
import io.github.sessiontimer.sample.OnVirtualTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;

/** The page when its requests are slow, lost or refused. */
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class NetworkFaultsTest extends OnVirtualTime {

    private static final String MESSAGES = "/messages$";
    private static final String WHOLE_API = "/api/";

    @RegisterExtension
    final Chromium chromium = new Chromium();

    private final List<Route> delayed = new ArrayList<>();
    private Pattern faultyUrls;
    private Consumer<Route> fault;
    private ChatPage page;

    @BeforeEach
    void openThePage(@LocalServerPort int port) {
        page = chromium.open(port);
        page.tab().route("**/api/**", route -> {
            if (fault != null && faultyUrls.matcher(route.request().url()).find()) {
                fault.accept(route);
            } else {
                route.resume();
            }
        });
    }

    @Test
    void messagesTypedBeforeTheReplyStayApartAndInOrder() {
        inject(MESSAGES, delayed::add);

        page.field("agent").pressSequentially("four\nfive\nfive\nsi");
        assertThat(page.find(".pending p")).hasText(new String[] {"four", "five", "five"});
        recover();

        assertThat(page.messages("customer")).hasText(new String[] {"four", "five", "five"});
        assertThat(page.messages("agent")).hasText(new String[] {"four", "five", "five"});
        assertThat(page.field("agent")).hasValue("si");
        assertThat(page.field("agent")).isFocused();
    }

    @Test
    void aFirstMessageWhoseReplyIsLostOpensTheChatAndIsStoredOnce() {
        inject(MESSAGES, route -> {
            recover();
            loseTheReply(route);
        });

        page.type("agent", "Anything else?");
        assertThat(page.state()).hasText("open");
        page.send("agent", "Hello?"); // Goes out after the repeat of the first.

        page.tab().reload();
        assertThat(page.messages("customer")).hasText(new String[] {"Anything else?", "Hello?"});
    }

    @Test
    void anOutageKeepsThePageAndItsMessageAndTheBannerGoesWithIt() {
        assertThat(page.find("#instances a")).hasText("chat-1 is up");
        page.tab().setViewportSize(390, 664);
        inject(WHOLE_API, Route::abort);
        assertThat(page.find("#problem")).containsText("No instance is up");
        assertThat(page.find("#instances a[href]")).hasCount(0);

        page.field("agent").fill("A draft");
        page.find("text=New chat").click();
        page.type("customer", "Hello?");
        assertThat(page.find(".pending")).containsText("Hello?");
        assertThat(page.find("#problem")).isInViewport();
        recover();

        assertThat(page.messages("agent")).hasText("Hello?");
        assertThat(page.find("#problem")).isHidden();
        assertThat(page.field("agent")).hasValue("A draft");
    }

    @Test
    void aHoldWaitsForRedisAndTheBannerGoesWhenItIsBack() {
        page.send("agent", "One moment");
        inject("/api/(sessions|timeouts)", answer(503, "Redis is unavailable."));

        page.find("#hold").click();
        assertThat(page.find("#problem")).hasText("Redis is unavailable.");
        recover();

        assertThat(page.state()).hasText("on hold");
        assertThat(page.find("#problem")).isHidden();
    }

    @Test
    void whatTheServiceRefusesIsExplainedBesideItsControl() {
        page.send("agent", "Anything else?");
        inject("/hold", delayed::add);
        page.find("#hold").click();
        advanceSeconds(20);
        assertThat(page.state()).hasText("closed");
        recover();
        assertThat(page.refusal("timers")).containsText("A closed chat cannot be put on hold");

        inject(MESSAGES, answer(400, "Not today."));
        page.type("agent", "Wait");
        assertThat(page.refusal("agent")).hasText("Your message was not sent. Not today.");
        assertThat(page.field("agent")).hasValue("Wait");
        recover();

        page.send("agent", "Wait");
        assertThat(page.find(".refusal:visible")).hasCount(0);
    }

    @Test
    void aChatThatHasNotLoadedDoesNotLookNew() {
        page.send("agent", "Anything else?");
        inject("/api/(sessions|timeouts)", delayed::add);

        page.tab().reload();
        assertThat(page.state()).hasText("loading");
        assertThat(page.find("#customer-idle p")).isEmpty();
        assertThat(page.find("#log tbody")).hasText("Loading…");

        recover();
        assertThat(page.state()).hasText("open");

        inject("/api/sessions", answer(503, "Redis is unavailable."));
        page.tab().reload();
        assertThat(page.state()).hasText("unavailable");
    }

    @Test
    void idleChatsAllStartDespiteLostRepliesAndALinkAndAreCounted() {
        var tried = new HashSet<String>();
        inject(MESSAGES, route -> {
            if (tried.add(route.request().url())) {
                loseTheReply(route);
            } else {
                route.resume();
            }
        });

        page.find("#crowd").dblclick();
        assertThat(page.find("#crowd-count")).hasText("20 of 20 started · 0 closed");
        assertEquals(20, tried.size());

        advanceSeconds(20);
        assertThat(page.find("#crowd-count")).hasText("20 of 20 started · 20 closed");

        page.find("#log a").first().click();
        assertThat(page.messages("agent")).hasCount(3);
        assertThat(page.find("#crowd-count")).hasText("20 of 20 started · 20 closed");
    }

    @Test
    void aHoldOrAPriorityThatWaitedInAFrozenInstanceUndoesNothing() {
        page.send("customer", "Where is my order?");
        var frozen = new ArrayList<String>();
        for (String control : List.of("#hold", "#priority")) {
            String label = page.find(control).textContent();
            inject("/hold|/priority", route -> {
                recover();
                frozen.add(route.request().url());
                route.abort();
            });
            page.find(control).click();
            assertThat(page.find(control)).not().hasText(label);
            assertThat(page.find(control)).hasAttribute("aria-busy", "false");
            page.find(control).click();
            assertThat(page.find(control + "[aria-busy=false]")).hasText(label);
        }

        assertEquals(
                List.of(409, 409),
                frozen.stream()
                        .map(url -> page.tab().request().put(url).status())
                        .toList());

        advanceSeconds(9);
        page.tab().reload();
        assertThat(page.state()).hasText("open");
        assertThat(page.find("#urgent")).isHidden();
        assertThat(page.find("#slow-agent")).isHidden();
        advanceSeconds(1);
        assertThat(page.find("#slow-agent")).isVisible();
    }

    @Test
    void aHoldWhoseReplyIsLostIsNoConflict() {
        page.send("agent", "One moment");
        inject("/hold", route -> {
            recover();
            loseTheReply(route);
        });

        page.find("#hold").click();

        assertThat(page.find("#hold[aria-busy=false]")).hasText("Resume");
        page.send("agent", "Still looking");
        assertThat(page.refusal("timers")).isHidden();
    }

    @Test
    void aReloadKeepsTheTenantOfAChatWhoseFirstMessageWasLost() {
        page.chooseTenant("globex");
        inject(MESSAGES, Route::abort);
        page.type("agent", "Anything else?");
        assertThat(page.tab()).hasURL(Pattern.compile("chat="));

        page.tab().reload();

        assertThat(page.state()).hasText("new");
        assertThat(page.find("#tenants [aria-current=true]")).hasText("globex");
    }

    @Test
    void anAddressThatNamesIdleChatsStartsNone() {
        var methods = new ArrayList<String>();
        inject("/api/sessions/unknown-", route -> {
            methods.add(route.request().method());
            route.resume();
        });
        page.tab().navigate(page.tab().url() + "#crowd=unknown");

        page.tab().reload();

        page.tab().waitForCondition(() -> methods.size() >= 20);
        assertEquals(Collections.nCopies(20, "GET"), methods);
        assertThat(page.find("#crowd-count")).hasText("0 of 20 started · 0 closed");
    }

    private void inject(String urls, Consumer<Route> fault) {
        this.faultyUrls = Pattern.compile(urls);
        this.fault = fault;
    }

    /** Lets the delayed requests go, the latest first, as a network may. */
    private void recover() {
        fault = null;
        while (!delayed.isEmpty()) {
            delayed.remove(delayed.size() - 1).resume();
        }
    }

    private static void loseTheReply(Route route) {
        route.fetch();
        route.abort();
    }

    private static Consumer<Route> answer(int status, String detail) {
        return route -> route.fulfill(new Route.FulfillOptions()
                .setStatus(status)
                .setContentType("application/problem+json")
                .setBody("{\"detail\": \"" + detail + "\"}"));
    }
}
