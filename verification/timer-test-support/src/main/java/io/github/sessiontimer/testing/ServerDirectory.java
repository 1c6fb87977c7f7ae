package io.github.sessiontimer.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The temporary directory with one server's configuration, log and data. */
final class ServerDirectory {

    private final Path binary = RedisBinary.require();
    private final Path directory;
    private final Path config;
    private final Path log;

    ServerDirectory() {
        try {
            directory = Files.createTempDirectory("session-timer-redis-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        config = directory.resolve("redis.conf");
        log = directory.resolve("redis.log");
        Runtime.getRuntime().addShutdownHook(new Thread(this::delete));
    }

    void writeConfig(List<String> lines) {
        try {
            Files.write(config, lines);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ProcessBuilder command(boolean sentinel) {
        ProcessBuilder builder = new ProcessBuilder(binary.toString(), config.toString());
        if (sentinel) {
            builder.command().add("--sentinel");
        }
        return builder.directory(directory.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
    }

    String readLog() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void delete() {
        delete(directory.toFile());
    }

    static void delete(File file) {
        File[] children = file.listFiles();
        if (children != null) {
            for (File child : children) {
                delete(child);
            }
        }
        file.delete();
    }
}
