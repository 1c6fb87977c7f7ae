package io.github.sessiontimer.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.env.MockEnvironment;

/** Reads a calendar on a class path from which jars were taken. */
class MissingLibrariesTest {

    @ParameterizedTest
    @CsvSource({
        "holidays=DE, jollyday, de.focus-shift:jollyday",
        "holidays=DE, jollyday-jackson, de.focus-shift:jollyday",
        "holidays-file=company.ics, ical4j, org.mnode.ical4j:ical4j"
    })
    void theOneThatIsNeededIsNamed(String setting, String jars, String artifact) {
        assertThatRuntimeException()
                .isThrownBy(() -> readWithout(jars, setting))
                .withMessageContainingAll("business-hours.desk.holidays", "Add the dependency " + artifact);
    }

    @Test
    void eachWorksWithoutTheOtherAndTheRestWithoutBoth() throws Exception {
        assertThat(readWithout("jollyday|ical4j", "special=Dec 24 9-13")).contains("Dec 24 09:00-13:00");
        assertThat(readWithout("ical4j", "holidays=DE")).contains("holidays DE");
        assertThat(readWithout("jollyday", "holidays-file=company.ics")).contains("mon-fri");
    }

    @SuppressWarnings("unchecked")
    private static String readWithout(String jars, String setting) throws Exception {
        List<URL> kept = new ArrayList<>();
        for (String path : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!path.isEmpty() && !new File(path).getName().matches("(" + jars + ").*")) {
                kept.add(new File(path).toURI().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            return ((Function<String, String>) loader.loadClass(Reading.class.getName())
                            .getConstructor()
                            .newInstance())
                    .apply(setting);
        }
    }

    public static class Reading implements Function<String, String> {

        @Override
        public String apply(String setting) {
            MockEnvironment environment = new MockEnvironment();
            for (String line : List.of("zone=UTC", "open=mon-fri 9-17", setting)) {
                String[] parts = line.split("=", 2);
                environment.setProperty("session-timer.business-hours.desk." + parts[0], parts[1]);
            }
            return SettingsReader.read(environment).businessHours().toString();
        }
    }
}
