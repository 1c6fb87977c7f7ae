package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.SessionTimerService;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The version of the library that an instance runs. */
enum Library {
    THIS_BUILD,
    RELEASE;

    String classpath() {
        String own = System.getProperty("java.class.path");
        if (this == THIS_BUILD) {
            return own;
        }
        String jars = System.getenv("RELEASE_JARS");
        if (jars == null) {
            throw new IllegalStateException(
                    "RELEASE_JARS is not set. Run the soak with scripts/soak, which builds the release.");
        }
        Path thisBuild = Path.of(URI.create(SessionTimerService.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        List<String> entries = new ArrayList<>(List.of(own.split(File.pathSeparator, -1)));
        if (!entries.removeIf(
                entry -> Path.of(entry).toAbsolutePath().normalize().equals(thisBuild))) {
            throw new IllegalStateException(
                    "Cannot put the release in place of " + thisBuild + ", which is not on the class path " + own);
        }
        entries.add(0, Path.of(jars, "timer-spring-boot-autoconfigure.jar").toString());
        return String.join(File.pathSeparator, entries);
    }
}
