package io.github.sessiontimer.sample.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.assertions.LocatorAssertions.ContainsTextOptions;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.sample.Instance;
import io.github.sessiontimer.testing.Ports;
import io.github.sessiontimer.testing.RedisServer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ImportTest {

    @RegisterExtension
    final Chromium chromium = new Chromium();

    /** By deadline alone, the chat would close after all that was imported. */
    @Test
    void aChatOfTheOtherTenantClosesAheadOfAnImportedBacklog() {
        int port = Ports.free();
        try (var redis = RedisServer.start();
                var instance = Instance.start(redis, port, "chat.archive-time=1s")) {
            ChatPage page = chromium.open(port);

            page.find("#import").click();

            assertThat(page.find("#bystander"))
                    .containsText(
                            Pattern.compile("closed .* after its deadline, with 2,\\d{3} of Globex's still waiting"),
                            new ContainsTextOptions().setTimeout(120_000));
            assertThat(page.find("#importer")).hasText(Pattern.compile("^2,\\d{3} overdue chats wait"));
            assertThat(page.find("#log tbody tr")).containsText(new String[] {"close", "warn"});
            assertThat(instance.getBean(SessionTimerAdmin.class).backlog("customer-idle", 10))
                    .extracting(backlog -> backlog.group().orElseThrow())
                    .containsExactly("globex");
        }
    }
}
