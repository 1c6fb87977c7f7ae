package io.github.sessiontimer.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;

/** Finds the server to test against: the one that {@code REDIS_SERVER} names, or else {@code redis-server}. */
final class RedisBinary {

    private RedisBinary() {}

    /** Empty only if none was asked for: a wrong {@code REDIS_SERVER} must not lead to tests of another version. */
    static Optional<Path> find() {
        String chosen = System.getenv("REDIS_SERVER");
        if (chosen == null || chosen.isBlank()) {
            return onPath("redis-server");
        }
        return Optional.of(onPath(chosen)
                .orElseThrow(() -> new IllegalStateException("REDIS_SERVER is '" + chosen
                        + "', which is no program. Set it to the path of redis-server or valkey-server.")));
    }

    static Path require() {
        return find().orElseThrow(() -> new IllegalStateException(
                "No redis-server on the PATH. Install Redis, set REDIS_SERVER to its path, or run scripts/test."));
    }

    static Optional<Path> onPath(String program) {
        return Arrays.stream(
                        Objects.requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator))
                .map(directory -> Path.of(directory).resolve(program).toAbsolutePath())
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
                .findFirst();
    }
}
