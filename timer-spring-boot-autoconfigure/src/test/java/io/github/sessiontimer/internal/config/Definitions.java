package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.stream.Stream;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.mock.env.MockEnvironment;

/** Timers as configuration declares them, for tests that work below Spring. */
public final class Definitions {

    private Definitions() {}

    /** Takes settings such as {@code "ordered=true retry.max-attempts=2"}. */
    public static TimerDefinition timer(String name, String settings) {
        MockEnvironment environment = new MockEnvironment();
        TestPropertyValues.of(Stream.of(("deliver=true " + settings).split(" +"))
                        .map(setting -> "session-timer.timers." + name + "." + setting))
                .applyTo(environment);
        return SettingsReader.read(environment).timer(name);
    }
}
