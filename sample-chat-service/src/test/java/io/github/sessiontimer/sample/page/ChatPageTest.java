package io.github.sessiontimer.sample.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import io.github.sessiontimer.sample.OnVirtualTime;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class ChatPageTest extends OnVirtualTime {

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
    void aReloadKeepsTheChatAndItsCountdown() {
        page.send("agent", "Anything else?");
        advanceSeconds(6);

        page.tab().reload();

        assertThat(page.messages("agent")).hasText(new String[] {"Anything else?"});
        assertThat(page.find("#customer-idle .dial")).hasText(Pattern.compile("^3\\.\\d s$"));
    }

    @Test
    void aHoldFreezesTheCountdownUntilItIsResumed() {
        page.send("agent", "One moment");
        advanceSeconds(3);

        page.find("#hold").click();
        assertThat(page.state()).hasText("on hold");
        advanceSeconds(600);
        assertThat(page.find("#customer-idle .dial")).hasText("7.0 s");

        page.find("#hold").click();
        assertThat(page.state()).hasText("open");
        advanceSeconds(7);
        assertThat(page.state()).hasText("warned");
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

        assertThat(page.find("#problem")).containsText("1 to 4000 characters");
        assertThat(field).hasValue("x".repeat(4001));
    }
}
