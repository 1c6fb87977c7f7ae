package io.github.sessiontimer.sample.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.sample.Instance;
import io.github.sessiontimer.testing.Ports;
import io.github.sessiontimer.testing.RedisServer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TakeoverTest {

    @RegisterExtension
    final Chromium chromium = new Chromium();

    @Test
    void thePageOutlivesItsInstanceAndShowsTheOtherClosingTheChat() {
        int firstPort = Ports.free();
        int secondPort = Ports.free();
        String ports = "chat.ports=" + firstPort + "," + secondPort;
        try (var redis = RedisServer.start();
                var first = Instance.start(redis, firstPort, ports, "chat.instance=chat-1");
                var second = Instance.start(redis, secondPort, ports, "chat.instance=chat-2")) {
            // Keeps the short timer from firing before the first instance has gone.
            SessionTimerAdmin admin = second.getBean(SessionTimerAdmin.class);
            admin.suspendDelivery("customer-idle");
            ChatPage page = chromium.open(firstPort);
            page.send("agent", "Anything else?");
            assertThat(page.find("#instances a")).hasText(new String[] {"chat-1 is up", "chat-2 is up"});

            first.close();
            admin.resumeDelivery("customer-idle");

            assertThat(page.state()).hasText("closed");
            assertThat(page.find("#instances a")).hasText(new String[] {"chat-1 is down", "chat-2 is up"});
            assertThat(page.find("#instances a[href]")).hasText("chat-2 is up");
            assertThat(page.find("#log .instance")).hasText(new String[] {"chat-2", "chat-2"});
            assertThat(page.find(".bars div")).hasCount(2);

            page.send("customer", "I am back");
            assertThat(page.state()).hasText("open");

            page.find("text=New chat").click();
            assertThat(page.tab()).hasURL("http://127.0.0.1:" + secondPort + "/");
            assertThat(page.find("#instances a")).hasText(new String[] {"chat-1 is down", "chat-2 is up"});

            try (var restarted = Instance.start(redis, firstPort, ports, "chat.instance=chat-1")) {
                assertThat(page.find("#instances a")).hasText(new String[] {"chat-1 is up", "chat-2 is up"});
                page.find("#crowd").click();
                assertThat(page.find("#crowd-count")).hasText(Pattern.compile("^[1-9]"));

                second.close();

                assertThat(page.find("#crowd-count")).hasText("20 of 20 started · 20 closed");
                assertThat(page.find("#problem")).isHidden();
            }
        }
    }
}
