package io.github.sessiontimer.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the links between the Markdown files whole. */
class LinksTest {

    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        Stream<Page> others = Stream.of("CHANGELOG.md", "CONTRIBUTING.md", "sample-chat-service/README.md")
                .map(Page::at);
        assertThat(Stream.concat(Page.all().stream(), others).flatMap(page -> brokenLinks(page).stream()))
                .isEmpty();
    }

    @Test
    void aMissingFileOrHeadingIsReported() {
        Page page = new Page("docs/page.md", "## `A` b, c\n[1](#a-b-c) [2](#d) [3](gone.md) [4](../README.md#gone)");
        assertThat(brokenLinks(page))
                .containsExactly(
                        "docs/page.md: ](#d)", "docs/page.md: ](gone.md)", "docs/page.md: ](../README.md#gone)");
    }

    private static List<String> brokenLinks(Page page) {
        return LINK.matcher(page.text())
                .results()
                .filter(link -> !exists(page, link.group(1), link.group(2)))
                .map(link -> page + ": " + link.group())
                .toList();
    }

    private static boolean exists(Page from, String file, String anchor) {
        if (file.isEmpty()) {
            return hasHeading(from, anchor);
        }
        Path target = Path.of(from.path()).resolveSibling(file);
        return Files.exists(Page.ROOT.resolve(target))
                && (anchor == null || hasHeading(Page.at(target.toString()), anchor));
    }

    /** Makes anchors as GitHub does. */
    private static boolean hasHeading(Page page, String anchor) {
        return HEADING.matcher(page.text())
                .results()
                .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
                .anyMatch(title ->
                        title.replaceAll("[^\\w -]", "").replace(' ', '-').equals(anchor));
    }
}
