package io.github.sessiontimer.benchmarks.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.sessiontimer.benchmarks.harness.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Raw results: a file for each scenario and system, a line of JSON for each round. A new run replaces the file. */
public record ResultFiles(Path directory) {

    private static final ObjectMapper JSON = new ObjectMapper();

    public void save(Outcome outcome) {
        Path file = directory.resolve(outcome.scenario() + "." + outcome.contender() + ".jsonl");
        var mode = outcome.round() == 1 ? StandardOpenOption.TRUNCATE_EXISTING : StandardOpenOption.APPEND;
        try {
            Files.createDirectories(directory);
            Files.writeString(file, JSON.writeValueAsString(outcome) + "\n", StandardOpenOption.CREATE, mode);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<Outcome> load() throws IOException {
        List<Outcome> outcomes = new ArrayList<>();
        try (Stream<Path> files = Files.list(Files.createDirectories(directory))) {
            for (Path file : files.filter(each -> each.toString().endsWith(".jsonl"))
                    .sorted()
                    .toList()) {
                for (String line : Files.readAllLines(file)) {
                    outcomes.add(JSON.readValue(line, Outcome.class));
                }
            }
        }
        return outcomes;
    }
}
