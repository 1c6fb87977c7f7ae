package io.github.sessiontimer.benchmarks.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.sessiontimer.benchmarks.harness.RoundResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Raw results: a file for each scenario and system, a line of JSON for each measurement. A new run replaces the file. */
public final class ResultFiles {

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path directory;
    private final Set<Path> begun = new HashSet<>();

    public ResultFiles(Path directory) {
        this.directory = directory;
    }

    public void save(RoundResult outcome) {
        Path file = directory.resolve(outcome.scenario() + "." + outcome.contender() + ".jsonl");
        var mode = begun.add(file) ? StandardOpenOption.TRUNCATE_EXISTING : StandardOpenOption.APPEND;
        try {
            Files.createDirectories(directory);
            Files.writeString(file, JSON.writeValueAsString(outcome) + "\n", StandardOpenOption.CREATE, mode);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<RoundResult> load() throws IOException {
        List<RoundResult> outcomes = new ArrayList<>();
        try (Stream<Path> files = Files.list(Files.createDirectories(directory))) {
            for (Path file : files.filter(each -> each.toString().endsWith(".jsonl"))
                    .sorted()
                    .toList()) {
                for (String line : Files.readAllLines(file)) {
                    outcomes.add(JSON.readValue(line, RoundResult.class));
                }
            }
        }
        return outcomes;
    }
}
