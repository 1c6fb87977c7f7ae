package io.github.sessiontimer.benchmarks.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A part of a Markdown file, between {@code <!-- name -->} and {@code <!-- /name -->}. */
record MarkdownSection(Path file, String section) {

    void write(String markdown) throws IOException {
        String text = Files.readString(file);
        String open = "<!-- " + section + " -->";
        String close = "<!-- /" + section + " -->";
        int from = text.indexOf(open);
        int to = text.indexOf(close);
        if (from < 0 || to < from) {
            throw new IllegalStateException(file + " needs the lines " + open + " and " + close + ", in that order.");
        }
        Files.writeString(file, text.substring(0, from) + open + "\n\n" + markdown + "\n" + text.substring(to));
    }
}
