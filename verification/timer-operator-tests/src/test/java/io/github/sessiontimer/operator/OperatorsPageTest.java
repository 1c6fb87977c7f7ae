package io.github.sessiontimer.operator;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.RequestOptions;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.security.web.csrf.CsrfTokenRequestHandler;
import org.springframework.security.web.csrf.XorCsrfTokenRequestAttributeHandler;

/** What the page shows and does, and the hosts that it works in. */
class OperatorsPageTest extends InTheBrowser {

    @Test
    void itShowsEachTimerAndWhatIsDueNextAndLoadsNothingFromElsewhere() {
        for (int i = 0; i < 30; i++) {
            timer("sla")
                    .start(
                            "ticket-" + (4100 + i),
                            in(i % 3 == 0 ? "globex" : "acme").timeout(Duration.ofMinutes(12 + 17 * i)));
        }
        timer("sla").pause("ticket-4129");
        bury("order-77", "order-78");
        List<String> requests = new ArrayList<>();
        open("");
        page.onRequest(request -> requests.add(request.url()));
        page.reload();

        assertThat(card("sla")).containsText("29 pending0 firing1 paused0 dead");
        assertThat(card("sla")).containsText("remind → Desk.escalate");
        assertThat(card("invoice")).containsText("2 dead");
        assertThat(rows()).hasCount(25);
        assertThat(rows().first()).containsText("ticket-4100globexremindin 1");
        screenshot("overview");
        page.setViewportSize(390, 1500);
        assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(390);
        screenshot("overview-phone");
        link("Next page").click();
        assertThat(rows()).hasCount(4);
        link("globex").first().click();
        assertThat(rows()).hasCount(10);
        link("1 paused").click();
        assertThat(rows()).containsText(new String[] {"ticket-4129"});
        page.goBack();
        assertThat(rows()).hasCount(10);
        assertThat(requests).isNotEmpty().allMatch(url -> url.startsWith(endpoint()));
    }

    @Test
    void aDeadlineInBusinessHoursShowsBothTheWaitAndTheOpenTime() {
        timer("sla").start("weekly", in("acme").hours("any").timeout(Duration.ofMinutes(30)));
        open("?timer=sla");
        assertThat(rows().first()).containsText(Pattern.compile("in [23] d.*\\(30 min of open time\\)"));
    }

    @Test
    void aSuspendedTimerFallsOverdueUntilItIsResumed() {
        open("");
        button("Suspend: default").click();
        answer("Suspend");
        assertThat(card("default")).containsText("Suspended");
        timer("default").start("waiting", Duration.ZERO);
        assertThat(card("default")).containsText("1 overdue, by");

        button("Resume: default").click();
        answer("Resume");
        eventually(() -> desk.handled.contains("waiting"));
        assertThat(card("default")).containsText("On time");
    }

    @Test
    void fireNowDeliversAPendingTimer() {
        timer("sla").start("urgent", in("acme"));
        open("?timer=sla");
        button("Fire now: urgent").click();
        confirm("Fire sla of urgent now?", "Cancel", "");
        assertThat(timer("sla").status("urgent").orElseThrow().remaining()).isGreaterThan(Duration.ofHours(2));
        button("Fire now: urgent").click();
        confirm("Fire sla of urgent now?", "Fire now", "urgent is due now.");
        eventually(() -> desk.handled.contains("urgent"));
    }

    @Test
    void theCountOfFiringTimersLeadsToThoseBetweenTwoAttemptsToo() {
        timer("sla").start(Desk.UNREACHABLE, in("acme").timeout(Duration.ZERO));
        eventually(() -> admin.count(TimerQuery.of("sla").state(TimerStatus.State.RETRYING)) == 1);
        open("");

        link("1 firing").click();
        assertThat(page.locator("#list")).containsText("0 firing timers");
        link("1 more between two attempts").click();
        assertThat(rows()).containsText(new String[] {Desk.UNREACHABLE});
    }

    @Test
    void bulkActionsAskFirstWithTheCount() {
        bury("a", "b", "c", "d");
        desk.mended.add("a");
        open("?timer=invoice&state=dead");

        button("Discard: d").click();
        confirm("Discard every dead letter of invoice for d?", "Discard", "Discarded d.");
        button("Discard all: invoice").click();
        confirm("Discard 3 dead letters of invoice?", "Cancel", "");
        button("Replay all: invoice").click();
        confirm("Replay 3 dead letters of invoice?", "Replay", "Replayed 3 dead letters.");
        eventually(() -> desk.handled.contains("a") && deadLetters() == 2);
        button("Discard all: invoice").click();
        confirm("Discard 2 dead letters of invoice?", "Discard", "Discarded 2 dead letters.");
        assertThat(deadLetters()).isZero();

        timer("sla").start("leaves", in("acme"));
        timer("sla").start("stays", in("globex"));
        page.getByLabel("Group", new Page.GetByLabelOptions().setExact(true)).fill(" acme ");
        button("Filter").click();
        button("Stop group: acme").click();
        assertThat(page.locator("#consequence")).containsText("It now has 1 of sla");
        assertThat(page.locator("#consequence")).containsText("A handler that has begun runs to its end");
        confirm("Stop all timers of the group acme?", "Stop", "Stopped 1 timer.");
        assertThat(timer("sla").status("leaves")).isEmpty();
        assertThat(timer("sla").status("stays")).isPresent();
    }

    @Test
    void aSessionIsFoundAndReplayedFromTheKeyboard() {
        timer("sla").start("order-9", in("acme"));
        timer("sla").pause("order-9");
        bury("order-9");
        desk.mended.add("order-9");
        open("");

        page.keyboard().press("Tab");
        page.keyboard().type("order-9 \n");
        assertThat(page.locator(".timeline strong")).hasText(new String[] {"started", "paused", "started", "dead"});
        screenshot("session");
        Locator replay = page.locator("#session").getByText("Replay");
        for (int tabs = 0;
                tabs < 10 && page.locator("[aria-label^=Replay]:focus").count() == 0;
                tabs++) {
            page.keyboard().press("Tab");
        }
        timer("sla").resume("order-9");
        assertThat(page.locator(".timeline")).containsText("resumed");
        assertThat(replay).isFocused();
        List.of("Enter", "Tab", "Enter").forEach(page.keyboard()::press);
        assertThat(page.locator(".timeline")).containsText("handled");
        assertThat(page.locator("#session :focus")).hasCount(1);
    }

    @Test
    void textStaysTextAndFitsAPhone() {
        timer("invoice").start(MARKUP, in(MARKUP));
        timer("sla").start(MARKUP, in("acme"));
        eventually(() -> deadLetters() == 1);
        page.setViewportSize(340, 1500);
        open("?timer=invoice&state=dead");

        assertThat(rows().locator(".text")).containsText(new String[] {MARKUP, MARKUP, "No address for " + MARKUP});
        link(MARKUP).last().click();
        assertThat(page.locator("#filter input")).hasValue(MARKUP);
        link(MARKUP).first().click();
        assertThat(page.locator(".timeline")).containsText("No address for " + MARKUP);
        button("Stop group: " + MARKUP).click();
        confirm("Stop all timers of the group " + MARKUP + "?", "Cancel", "");
        assertThat(page.locator("main img")).hasCount(0);
        assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(340);
        screenshot("phone");
    }

    @Test
    void badInputIsNamedWhereItBelongs() {
        open("?timer=sal");
        assertThat(page.locator("#list")).containsText("Unknown timer 'sal'");
        link("sla").click();
        assertThat(page.locator("#list")).containsText("0 pending timers");
        page.navigate(endpoint() + "/ui#timer=invoice&state=&group=");
        assertThat(page.locator("#list-title")).hasText("invoice");
        assertThat(page.locator("#problem")).isEmpty();
    }

    @Test
    void itSaysSoWhileRedisIsAway() {
        open("");
        try {
            proxy.refuseConnections();
            proxy.resetConnections();
            assertThat(page.getByRole(AriaRole.ALERT)).containsText("Redis is away");
            screenshot("redis-away");
        } finally {
            proxy.heal();
        }
        assertThat(page.locator("#problem")).isEmpty();
    }

    @Test
    void itIsBehindTheLoginAndWritesNeedTheToken() {
        for (String file : List.of("/ui", "/ui.js", "/ui-csrf")) {
            RequestOptions unfollowed = RequestOptions.create().setMaxRedirects(0);
            assertThat(page.request().get(endpoint() + file, unfollowed).status())
                    .isIn(302, 401);
        }
        open("");
        assertWritesNeedTheToken(endpoint());
        assertThat(page.request().get(endpoint() + "/ui-other.js").status()).isEqualTo(404);

        page.context().clearCookies();
        assertThat(page.locator("#problem")).containsText("You are signed out");
    }

    @Test
    void underWebFluxItWritesOnAManagementPort() {
        try (ConfigurableApplicationContext reactive = Desk.builder(redis.properties())
                .web(WebApplicationType.REACTIVE)
                .properties(
                        WRITABLE,
                        "session-timer.namespace=reactive",
                        "management.server.port=0",
                        "management.server.address=127.0.0.1")
                .run()) {
            assertItWrites(origin(reactive, "management") + "/actuator/sessiontimers");
        }
    }

    @Test
    void itWritesWithTheTokenInACookieAndUnderAnotherPathOnAManagementPort() {
        try (ConfigurableApplicationContext managed = Desk.builder(redis.properties())
                .sources(TokenInCookie.class)
                .properties(
                        WRITABLE,
                        "session-timer.namespace=managed",
                        "management.server.port=0",
                        "management.server.address=127.0.0.1",
                        "management.endpoints.web.base-path=/ops",
                        "management.endpoints.web.path-mapping.sessiontimers=timers")
                .run()) {
            assertItWrites(origin(managed, "management") + "/ops/timers");
        }
    }

    @Test
    void withoutWriteAccessItOffersNoWrites() {
        timer("sla").start("watched", in("acme"));
        try (ConfigurableApplicationContext readOnly =
                Desk.builder(redis.properties()).run()) {
            signIn(origin(readOnly, "server") + "/actuator/sessiontimers/ui");
            assertThat(rows()).containsText(new String[] {"watched"});
            assertThat(page.getByText("Read-only")).isVisible();
            assertThat(page.locator("main button")).hasText(new String[] {"Filter"});
        }
    }

    @Test
    void itIsOffUnlessTheEndpointIsExposed() {
        try (ConfigurableApplicationContext hidden =
                Desk.builder(redis.properties()).run("--management.endpoints.web.exposure.include=health")) {
            RequestOptions signedIn = RequestOptions.create().setHeader("Authorization", "Basic dXNlcjpzZWNyZXQ=");
            assertThat(page.request()
                            .get(origin(hidden, "server") + "/actuator/sessiontimers/ui", signedIn)
                            .status())
                    .isEqualTo(404);
        }
    }

    /** Takes the token unmasked, as Spring Security's set-up for single-page applications does. */
    static class TokenInCookie {
        @Bean
        SecurityFilterChain chain(HttpSecurity http) throws Exception {
            return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                    .formLogin(Customizer.withDefaults())
                    .csrf(csrf -> csrf.csrfTokenRepository(CookieCsrfTokenRepository.withHttpOnlyFalse())
                            .csrfTokenRequestHandler(new UnmaskedInHeader()))
                    .build();
        }
    }

    static class UnmaskedInHeader implements CsrfTokenRequestHandler {
        private final CsrfTokenRequestHandler masking = new XorCsrfTokenRequestAttributeHandler();

        @Override
        public void handle(HttpServletRequest request, HttpServletResponse response, Supplier<CsrfToken> token) {
            masking.handle(request, response, token);
        }

        @Override
        public String resolveCsrfTokenValue(HttpServletRequest request, CsrfToken token) {
            String header = request.getHeader(token.getHeaderName());
            return header != null ? header : masking.resolveCsrfTokenValue(request, token);
        }
    }

    private void assertItWrites(String endpoint) {
        signIn(endpoint + "/ui/?timer=invoice&group=a%26b+c");
        assertThat(page.locator("#filter input")).hasValue("a&b c");
        assertThat(page.locator("#list-title")).hasText("invoice");
        assertWritesNeedTheToken(endpoint);
        button("Suspend: sla").click();
        answer("Suspend");
        assertThat(card("sla")).containsText("Suspended");
    }

    private void assertWritesNeedTheToken(String endpoint) {
        RequestOptions suspend = RequestOptions.create().setData(Map.of("action", "suspend"));
        assertThat(page.request().post(endpoint + "/sla", suspend).status()).isEqualTo(403);
    }
}
