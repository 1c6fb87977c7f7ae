package io.github.sessiontimer.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.testing.JavaProcess;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.core.io.UrlResource;

/** A build of the library: this one, or a release that scripts/lib/release.sh has built. */
enum Build {
    THIS_BUILD,
    /** The latest. */
    RELEASE,
    FIRST_RELEASE;

    private static final String FIRST_COMMIT = "72f3870b06e04df3d385a4b87052bd8a1281d135";

    /** Returns the directory of the release's jars. Without one the test is skipped, except in CI, where it fails. */
    static Path releaseJars() {
        String directory = System.getenv("RELEASE_JARS");
        String missing = "RELEASE_JARS is not set. Run scripts/test --compatibility, which builds the release.";
        assumeTrue(directory != null || System.getenv("CI") != null, missing);
        assertThat(directory).as(missing).isNotNull();
        return Path.of(directory);
    }

    /** Returns the jar or directory that the library was loaded from in this JVM. */
    static Path loadedLibrary() {
        try {
            return Path.of(SessionTimerService.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    Path library() {
        String jar = "timer-spring-boot-autoconfigure.jar";
        return switch (this) {
            case THIS_BUILD -> loadedLibrary();
            case RELEASE -> releaseJars().resolve(jar);
            case FIRST_RELEASE -> releaseJars().resolveSibling(FIRST_COMMIT).resolve(jar);
        };
    }

    /** Prepares a JVM that has the tests' class path, with this build of the library on it and no other. */
    JavaProcess.Builder jvm(Class<?> mainClass) {
        List<Path> classPath = Arrays.stream(
                        System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .toList();
        assertThat(classPath).contains(loadedLibrary());
        String swapped = classPath.stream()
                .map(entry -> entry.equals(loadedLibrary()) ? library() : entry)
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        return JavaProcess.of(mainClass).jvmOptions("-XX:+UseSerialGC").environment(Map.of("CLASSPATH", swapped));
    }

    String readResource(String name) throws IOException {
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {library().toUri().toURL()}, null)) {
            return new UrlResource(loader.findResource(name)).getContentAsString(UTF_8);
        }
    }
}
