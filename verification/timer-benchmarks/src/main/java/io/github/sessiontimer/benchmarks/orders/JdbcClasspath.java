package io.github.sessiontimer.benchmarks.orders;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** With spring-jdbc on the module's own classpath, every other Spring Boot host would want a database. */
public final class JdbcClasspath {

    private JdbcClasspath() {}

    /** Returns the environment of a JVM that has it. {@code module} is the directory of timer-benchmarks. */
    public static Map<String, String> environment(Path module) {
        Path file = module.resolve("peers/db-scheduler/target/classpath");
        try {
            return Map.of(
                    "CLASSPATH",
                    System.getProperty("java.class.path")
                            + File.pathSeparator
                            + Files.readString(file).strip());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file + ". Run this program through its script.", e);
        }
    }
}
