package io.github.sessiontimer.operator;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ConfigurableApplicationContext;

/** The page in a browser, behind a login and CSRF protection. Screenshots go to target/screenshots. */
abstract class InTheBrowser {

    @RegisterExtension
    static final Chromium chromium = new Chromium();

    static final String WRITABLE = "management.endpoint.sessiontimers.access=unrestricted";
    static final String MARKUP = "<img src=x onerror=alert(1)> a/b?c#d&e=%20+\"'" + "w".repeat(60);

    static RedisServer redis;
    static FaultProxy proxy;
    static ConfigurableApplicationContext host;
    static SessionTimerAdmin admin;
    static Desk desk;

    Page page;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        proxy = FaultProxy.to(redis);
        host = Desk.builder(proxy.properties())
                .properties(WRITABLE, "server.servlet.context-path=/desk")
                .run();
        admin = host.getBean(SessionTimerAdmin.class);
        desk = host.getBean(Desk.class);
    }

    @AfterAll
    static void stop() {
        host.close();
        proxy.close();
        redis.close();
    }

    @BeforeEach
    void openBrowser() {
        page = chromium.newPage();
    }

    @AfterEach
    void endAllTimers() {
        List.of("acme", "globex", MARKUP).forEach(admin::stopGroup);
        desk.mended.clear();
    }

    void open(String view) {
        signIn(endpoint() + "/ui" + view);
    }

    void signIn(String url) {
        page.navigate(url);
        page.locator("#username").fill("user");
        page.locator("#password").fill("secret");
        page.locator("#password").press("Enter");
        assertThat(card("sla")).isVisible();
    }

    void confirm(String question, String answer, String outcome) {
        assertThat(page.getByRole(AriaRole.DIALOG).getByRole(AriaRole.HEADING)).hasText(question);
        answer(answer);
        assertThat(page.locator("#outcome")).hasText(outcome);
    }

    void answer(String answer) {
        page.getByRole(AriaRole.DIALOG)
                .getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(answer))
                .click();
    }

    Locator card(String timer) {
        return page.locator("#timers > [aria-label=" + timer + "]");
    }

    Locator rows() {
        return page.locator("#list tbody tr");
    }

    Locator button(String name) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    Locator link(String name) {
        return page.getByRole(
                AriaRole.LINK, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    void screenshot(String name) {
        page.screenshot(new Page.ScreenshotOptions().setPath(Path.of("target/screenshots", name + ".png")));
    }

    static String endpoint() {
        return origin(host, "server") + "/desk/actuator/sessiontimers";
    }

    static String origin(ConfigurableApplicationContext context, String server) {
        return "http://127.0.0.1:" + context.getEnvironment().getProperty("local." + server + ".port");
    }

    static SessionTimer timer(String name) {
        return host.getBean(SessionTimerService.class).timer(name);
    }

    static StartOptions in(String group) {
        return StartOptions.defaults().group(group);
    }

    static void bury(String... sessionIds) {
        long before = deadLetters();
        List.of(sessionIds).forEach(id -> timer("invoice").start(id, in("acme")));
        eventually(() -> deadLetters() == before + sessionIds.length);
    }

    static long deadLetters() {
        return admin.count(TimerQuery.of("invoice").state(TimerStatus.State.DEAD));
    }

    static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(60)).until(condition);
    }
}
