package io.github.sessiontimer.benchmarks.soak;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a run leaves beside its history, so that it can be checked again later.
 *
 * @param command the command line that made the run
 * @param machine the versions of Redis and Java, and the hardware
 * @param beganAt in milliseconds since the epoch, as is {@code endedAt}
 * @param brokeOffWith why the run could not be finished, if it could not. Its history is then incomplete.
 */
record RunRecord(
        String command,
        SoakSetup setup,
        RunSize size,
        String machine,
        long beganAt,
        long endedAt,
        @Nullable String brokeOffWith) {

    private static final String FILE = "run.json";
    private static final ObjectMapper JSON = new ObjectMapper();

    static boolean existsIn(Path directory) {
        return Files.exists(directory.resolve(FILE));
    }

    static RunRecord readFrom(Path directory) throws IOException {
        return JSON.readValue(directory.resolve(FILE).toFile(), RunRecord.class);
    }

    void writeTo(Path directory) throws IOException {
        JSON.writerWithDefaultPrettyPrinter().writeValue(directory.resolve(FILE).toFile(), this);
    }
}
