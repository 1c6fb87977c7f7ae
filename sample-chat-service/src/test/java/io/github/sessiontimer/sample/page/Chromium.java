package io.github.sessiontimer.sample.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType.LaunchOptions;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives each test a fresh page in the machine's own browser, and fails the test if a script on the page throws. */
final class Chromium implements BeforeEachCallback, AfterEachCallback {

    private final List<String> scriptErrors = new ArrayList<>();
    private Page page;

    ChatPage open(int port) {
        page.navigate("http://127.0.0.1:" + port);
        return new ChatPage(page);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        page = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(Running.class, key -> launch(), Running.class)
                .browser()
                .newPage();
        scriptErrors.clear();
        page.onPageError(scriptErrors::add);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (page != null) {
            page.close();
        }
        assertThat(scriptErrors).isEmpty();
    }

    /** One browser for all tests. JUnit closes it after the last. */
    private record Running(Playwright playwright, Browser browser) implements AutoCloseable {
        @Override
        public void close() {
            playwright.close();
        }
    }

    private static Running launch() {
        var options =
                new LaunchOptions().setExecutablePath(executable()).setArgs(List.of("--disable-gpu", "--disable-quic"));
        var playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        PlaywrightAssertions.setDefaultAssertionTimeout(30_000);
        return new Running(playwright, playwright.chromium().launch(options));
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
