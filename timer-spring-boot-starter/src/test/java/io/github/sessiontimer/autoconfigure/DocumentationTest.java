package io.github.sessiontimer.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.github.sessiontimer.autoconfigure.Page.Block;
import io.github.sessiontimer.internal.config.KnownKeys;
import io.github.sessiontimer.internal.config.SettingsReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.mock.env.MockEnvironment;

/** Keeps the examples in README.md and docs/ true. */
class DocumentationTest {

    private static final Pattern KEY_AND_DEFAULT = Pattern.compile("(?m)^\\| `([a-z.-]+)` \\| ([^|]+) \\|");

    static Stream<Page> pagesWithJava() throws IOException {
        return Page.all().stream().filter(page -> !page.blocks("java").isEmpty());
    }

    static Stream<Block> yamlBlocks() throws IOException {
        return Page.all().stream().flatMap(page -> page.blocks("yaml").stream());
    }

    @ParameterizedTest
    @MethodSource("pagesWithJava")
    void everyJavaBlockCompiles(Page page, @TempDir Path output) {
        assertThat(JavaExamples.errorsIn(page.blocks("java"), output)).isEmpty();
    }

    @Test
    void aBrokenJavaBlockIsReportedWithItsLine(@TempDir Path output) {
        Page page = new Page("page.md", "Text\n```java\nclass A {\n  void a(SessionTimer t) { t.begin(); }\n}\n```\n");
        assertThat(JavaExamples.errorsIn(page.blocks("java"), output))
                .singleElement()
                .asString()
                .contains("page.md:4", "begin");
    }

    @ParameterizedTest
    @MethodSource("yamlBlocks")
    void everyYamlBlockBinds(Block block) {
        MockEnvironment environment = new MockEnvironment();
        block.addTo(environment);
        assertThatNoException().isThrownBy(() -> SettingsReader.read(environment));
    }

    @Test
    void theReferenceListsEverySharedKeyWithItsTrueDefault() {
        Map<String, String> defaults = KEY_AND_DEFAULT
                .matcher(Page.at("docs/configuration.md").text())
                .results()
                .collect(Collectors.toMap(row -> row.group(1), row -> row.group(2)));
        List<String> keys = KnownKeys.ROOT.all().stream()
                .filter(KnownKeys.Key::takesValue)
                .map(KnownKeys.Key::path)
                .toList();
        assertThat(defaults.keySet()).containsAll(keys);

        MockEnvironment asDocumented = new MockEnvironment();
        defaults.forEach((key, value) -> {
            if (keys.contains(key) && value.matches("`[^`]+`") && !value.equals("`workers`")) {
                asDocumented.setProperty("session-timer." + key, value.replace("`", ""));
            }
        });
        assertThat(SettingsReader.read(asDocumented)).isEqualTo(SettingsReader.read(new MockEnvironment()));
    }
}
