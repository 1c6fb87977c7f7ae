package io.github.sessiontimer.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.io.ByteArrayResource;

/** A Markdown file of the documentation. */
public record Page(String path, String text) {

    static final Path ROOT = Path.of("..");
    private static final Pattern TYPE = Pattern.compile("\\b(?:class|interface|record|enum) ([A-Z]\\w*)");

    public static Page at(String path) {
        try {
            return new Page(path, Files.readString(ROOT.resolve(path)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Page> all() throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
            Stream<String> docs =
                    files.map(file -> "docs/" + file.getFileName()).filter(name -> name.endsWith(".md"));
            return Stream.concat(Stream.of("README.md"), docs.sorted())
                    .map(Page::at)
                    .toList();
        }
    }

    public List<Block> blocks(String language) {
        return Pattern.compile("(?ms)^ *```" + language + "\\R(.*?)^ *```")
                .matcher(text)
                .results()
                .map(match -> new Block(
                        path, text.substring(0, match.start(1)).lines().count(), match.group(1)))
                .toList();
    }

    /** Each Java example must stand in the source of the first type that it declares. */
    public void assertJavaIsThatOfPackage(String name) throws IOException {
        for (Block block : blocks("java")) {
            Path source = Path.of(
                    "src/test/java/io/github/sessiontimer",
                    name,
                    block.declaredTypes().get(0) + ".java");
            assertThat(Files.readString(source)).as("%s", block).containsIgnoringWhitespaces(block.text());
        }
    }

    @Override
    public String toString() {
        return path;
    }

    /** A fenced example, whose opening fence is on this line. */
    public record Block(String page, long line, String text) {

        public List<String> declaredTypes() {
            return TYPE.matcher(text).results().map(match -> match.group(1)).toList();
        }

        public void addTo(ConfigurableEnvironment environment) {
            try {
                new YamlPropertySourceLoader()
                        .load(toString(), new ByteArrayResource(text.getBytes(UTF_8)))
                        .forEach(environment.getPropertySources()::addFirst);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public String toString() {
            return page + ":" + line;
        }
    }
}
