package io.github.sessiontimer.sample.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Mouse;
import com.microsoft.playwright.assertions.LocatorAssertions.IsInViewportOptions;
import io.github.sessiontimer.sample.OnVirtualTime;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class ChatPageTest extends OnVirtualTime {

    private static final IsInViewportOptions WHOLLY = new IsInViewportOptions().setRatio(1);

    @RegisterExtension
    final Chromium chromium = new Chromium();

    private ChatPage page;

    @BeforeEach
    void openThePage(@LocalServerPort int port) {
        page = chromium.open(port);
    }

    @Test
    void anIdleChatIsWarnedAndClosed() {
        page.send("agent", "Anything else?");
        assertThat(page.find("#customer-idle")).containsText("Until the customer is warned");

        advanceSeconds(10);
        assertThat(page.state()).hasText("warned");
        assertThat(page.find("#customer-idle")).containsText("Until the chat is closed");

        advanceSeconds(10);
        assertThat(page.state()).hasText("closed");
        assertThat(page.messages("customer"))
                .containsText(new String[] {"Anything else?", "Are you still there?", "closed for inactivity"});
        assertThat(page.find("#log tbody tr").first()).containsText(Pattern.compile("customer-idle · close.*chat-1"));
    }

    @Test
    void anAnswerInTimeKeepsTheChatOpenAndTheAgentIsAwaited() {
        page.send("agent", "Anything else?");
        advanceSeconds(19);
        assertThat(page.state()).hasText("warned");

        page.send("customer", "Yes, one thing");
        advanceSeconds(60);

        assertThat(page.find("#slow-agent")).isVisible();
        assertThat(page.state()).hasText("open");
    }

    @Test
    void theOperatorsPageTellsWhyAChatWasClosed() {
        page.tab().navigate(page.tab().url() + "?chat=" + URLEncoder.encode("a/b #&" + id, StandardCharsets.UTF_8));
        page.send("agent", "Anything else?");
        advanceSeconds(20);
        assertThat(page.state()).hasText("closed");

        page.find("#history").click();

        assertThat(page.find("#session-id")).hasText("a/b #&" + id);
        assertThat(page.find(".timeline li")).containsText(new String[] {
            "started customer-idle, stage warn",
            "handled customer-idle, stage warn",
            "stopped customer-idle, stage close"
        });
    }

    @Test
    void theOperatorsPageListsATenantsTimers() {
        page.chooseTenant("globex");
        page.send("agent", "Anything else?");
        String chatId = page.find("#chat-id").textContent().replace("Chat ", "");

        page.find("a:text-is('page for operators')").click();
        page.find("#timers a:text-is('customer-idle')").click();
        page.find("#list a:has-text('globex')").click();

        assertThat(page.find("#list")).containsText("1 pending timer in the group globex");
        assertThat(page.find("#list tbody tr")).containsText(chatId);
        assertThat(page.find("#read-only")).isVisible();
    }

    @Test
    void aReloadKeepsTheChatAndItsCountdown() {
        page.send("agent", "Anything else?");
        advanceSeconds(6);

        page.tab().reload();

        assertThat(page.messages("agent")).hasText(new String[] {"Anything else?"});
        assertThat(page.find("#customer-idle .dial")).hasText(Pattern.compile("^3\\.\\d s$"));
    }

    @Test
    void aSecondMessageKeepsTheCountdownAndThePageSaysSo() {
        page.send("agent", "Anything else?");
        advanceSeconds(6);

        page.send("agent", "Hello?");

        assertThat(page.find("#customer-idle .dial")).hasText(Pattern.compile("^3\\.\\d s$"));
        assertThat(page.find(".hint:visible")).hasText("Another message from the agent keeps this countdown.");
    }

    @Test
    void aHoldFreezesTheCountdownUntilItIsResumed() {
        page.send("agent", "One moment");
        advanceSeconds(3);

        page.find("#hold").click();
        assertThat(page.state()).hasText("on hold");
        page.awaitWrites();
        advanceSeconds(600);
        assertThat(page.find("#customer-idle .dial")).hasText("7.0 s");

        page.find("#hold").click();
        assertThat(page.state()).hasText("open");
        page.awaitWrites();
        advanceSeconds(7);
        assertThat(page.state()).hasText("warned");
    }

    @Test
    void theOtherTenantClosesWithoutAWarningAndStaysChosen() {
        assertThat(page.find("#customer-idle small")).hasText("Warns after 10 s, closes 10 s later");
        page.chooseTenant("globex");
        assertThat(page.find("#customer-idle small")).hasText("No warning, closes after 15 s");

        page.send("agent", "Anything else?");
        page.tab().reload();
        assertThat(page.find("#customer-idle")).containsText("Until the chat is closed");
        advanceSeconds(15);
        assertThat(page.messages("customer")).containsText(new String[] {"Anything else?", "closed for inactivity"});
        assertThat(page.messages("customer")).hasCount(2);

        page.find("#new-chat").click();
        assertThat(page.state()).hasText("new");
        assertThat(page.find("#tenants [aria-current=true]")).hasText("globex");
    }

    @Test
    void onASundayTheReplyWaitsForTheOfficeAndUrgencyMovesItsDeadline() {
        advanceTo("2027-03-28T23:00");
        page.chooseTenant("globex");
        page.send("customer", "Where is my order?");
        assertThat(page.find("#agent-reply p")).hasText("Office closed. Due Mon 13:00 in Berlin");
        assertThat(page.find("#agent-reply small")).containsText("counting only Mon–Fri 09:00–17:00");
        assertThat(page.find("#agent-reply .dial")).hasText("4:00:00");

        page.find("#priority").click();
        assertThat(page.find("#urgent")).isVisible();
        assertThat(page.find("#agent-reply p")).hasText("Office closed. Due Mon 10:00 in Berlin");

        advanceTo("2027-03-29T09:45");
        assertThat(page.find("#agent-reply p")).hasText("Due Mon 10:00 in Berlin");
        assertThat(page.find("#agent-reply .dial")).hasText(Pattern.compile("^0:1(5:00|4:5\\d)$"));
        advanceTo("2027-03-29T10:00");
        assertThat(page.find("#slow-agent")).isVisible();
    }

    @Test
    void htmlChineseAndEmojiStayTextInMessagesAndIds() {
        String text = "<b>bold</b> <img src=x> &amp; 你好，还在吗？ 👩‍💻🎉";
        page.tab().navigate(page.tab().url() + "?chat=" + URLEncoder.encode(text, StandardCharsets.UTF_8));

        page.send("customer", text);
        advanceSeconds(10);

        assertThat(page.messages("customer")).hasText(text);
        assertThat(page.messages("agent")).hasText(text);
        assertThat(page.find("#chat-id")).hasText("Chat " + text);
        assertThat(page.find("#log a").first()).hasText(text);
        assertThat(page.find("main b, main img")).hasCount(0);
    }

    @Test
    void aRefusedMessageStaysInItsFieldAndThePageSaysWhy() {
        Locator field = page.type("agent", "x".repeat(4001));

        assertThat(page.refusal("agent")).hasText("This message is too long. Shorten it by 1 character.");
        assertThat(field).hasValue("x".repeat(4001));

        for (String blank : List.of(" ", "\u00A0", "\u200B", "\u3164")) {
            page.type("agent", blank);
            assertThat(page.refusal("agent")).hasText("This message is blank. Write something first.");
        }

        page.send("agent", "😀".repeat(4000));
        assertThat(page.refusal("agent")).isHidden();
    }

    @Test
    void aPhoneOpensOnTheCountdownsAndShowsARefusalBesideItsField() {
        page.tab().setViewportSize(390, 664);
        page.tab().reload();
        assertThat(page.find("#instances a")).hasText("chat-1 is up");
        page.chooseTenant("globex"); // Its rules take the most room.
        for (String selector : List.of("h1", "#tenants", "#customer-idle", "#agent-reply", "#agent input")) {
            assertThat(page.find(selector)).isInViewport(WHOLLY);
        }

        for (String side : List.of("agent", "customer")) {
            page.type(side, " ");
            assertThat(page.refusal(side)).isInViewport(WHOLLY);
        }

        page.send("agent", "x".repeat(300));
        advanceSeconds(20);
        assertThat(page.find("#log tbody")).containsText("close");
        assertEquals(390, page.tab().evaluate("document.documentElement.scrollWidth"));
    }

    @Test
    void aDoubleClickCountsOnceHoweverFastTheReply() {
        page.field("agent").fill("One moment");
        page.find("#agent button").dblclick();
        assertThat(page.state()).hasText("open");
        assertThat(page.refusal("agent")).isHidden();

        page.find("#hold").hover();
        page.tab().mouse().down();
        page.tab().mouse().up();
        assertThat(page.find("#hold[aria-busy=false]")).hasText("Resume");
        page.tab().mouse().down(new Mouse.DownOptions().setClickCount(2));
        page.tab().mouse().up(new Mouse.UpOptions().setClickCount(2));

        page.send("customer", "Sure"); // Goes out after any resume that the second click caused.
        assertThat(page.state()).hasText("on hold");
        assertThat(page.messages("agent")).hasText(new String[] {"One moment", "Sure"});
    }

    @Test
    void theKeyboardKeepsItsPlace() {
        page.send("agent", "Anything else?");
        assertThat(page.field("agent")).isFocused();

        advanceSeconds(10);
        assertThat(page.state()).hasText("warned");
        String chatId = page.find("#chat-id").textContent().replace("Chat ", "");
        page.find("#log a:text-is('" + chatId + "')").focus();
        advanceSeconds(10);
        assertThat(page.find("#log a:text-is('" + chatId + "')")).hasCount(2);
        assertThat(page.find("#log a:focus")).hasText(chatId);

        page.send("agent", "One more thing");
        page.find("#hold").focus();
        advanceSeconds(20);
        assertThat(page.find("#hold")).isDisabled();
        assertThat(page.find("#hold")).isFocused();
    }
}
