package io.github.sessiontimer.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.Map;

/** Gives a child process a wrong wall clock, with libfaketime. */
final class ShiftedClock {

    private ShiftedClock() {}

    /** Skips the test where libfaketime is missing or cannot be preloaded, except in CI. */
    static Map<String, String> environment(int hours) throws IOException, InterruptedException {
        Process faketime = new ProcessBuilder("sh", "-c", "faketime -m -f +0 printenv LD_PRELOAD").start();
        String library = new String(faketime.getInputStream().readAllBytes(), UTF_8).strip();
        boolean found = faketime.waitFor() == 0;
        String advice = "This test needs Linux and the package faketime.";
        assumeTrue(found || System.getenv("CI") != null, advice);
        assertThat(found).as(advice).isTrue();
        return Map.of(
                "LD_PRELOAD",
                library,
                "FAKETIME",
                "%+dh".formatted(hours),
                "FAKETIME_DONT_FAKE_MONOTONIC",
                "1",
                "FAKETIME_FORCE_MONOTONIC_FIX",
                "0");
    }
}
