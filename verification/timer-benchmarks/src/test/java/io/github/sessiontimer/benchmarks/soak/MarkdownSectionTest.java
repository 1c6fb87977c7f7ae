package io.github.sessiontimer.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MarkdownSectionTest {

    @Test
    void figuresReplaceOnlyWhatIsBetweenTheirMarkers(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("page.md"), "a\n<!-- soak -->\nold\n<!-- /soak -->\nb\n");

        new MarkdownSection(file, "soak").write("new\n");

        assertThat(file).hasContent("a\n<!-- soak -->\n\nnew\n\n<!-- /soak -->\nb\n");
        assertThatIllegalStateException()
                .isThrownBy(() -> new MarkdownSection(file, "break").write("new\n"))
                .withMessageContaining("<!-- break -->");
    }
}
