package io.github.sessiontimer.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType.LaunchOptions;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The machine's own browser. A test fails if a script throws, or if the page breaks its content security policy. */
final class Chromium implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {

    /** A zone that the server is hardly in. */
    static final ZoneId ZONE = ZoneId.of("Asia/Kathmandu");

    private final List<String> errors = new ArrayList<>();
    private Playwright playwright;
    private Browser browser;

    Page newPage() {
        Page page = browser.newPage(new Browser.NewPageOptions()
                .setViewportSize(1180, 760)
                .setLocale("en-US")
                .setTimezoneId(ZONE.getId()));
        errors.clear();
        page.onPageError(errors::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                errors.add(message.text());
            }
        });
        return page;
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        PlaywrightAssertions.setDefaultAssertionTimeout(30_000);
        browser = playwright
                .chromium()
                .launch(new LaunchOptions()
                        .setExecutablePath(executable())
                        .setArgs(List.of("--disable-gpu", "--disable-quic")));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        browser.contexts().forEach(browsing -> browsing.close());
        assertThat(errors).isEmpty();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (playwright != null) {
            playwright.close();
        }
    }

    private static Path executable() {
        String chosen = System.getenv("CHROMIUM");
        if (chosen != null) {
            return Path.of(chosen);
        }
        return Stream.of("chromium", "google-chrome", "chromium-browser")
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .map(directory -> Path.of(directory, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException(
                                "No Chromium is on the PATH. Run scripts/test, which installs it, or set CHROMIUM to its path."));
    }
}
