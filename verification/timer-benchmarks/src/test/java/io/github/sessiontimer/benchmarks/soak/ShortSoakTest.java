package io.github.sessiontimer.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.benchmarks.soak.check.CheckResult;
import io.github.sessiontimer.benchmarks.soak.check.Finding;
import io.github.sessiontimer.benchmarks.soak.check.Recovery;
import io.github.sessiontimer.benchmarks.soak.check.Tally;
import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShortSoakTest {

    /** A shared build machine can hold a process up for seconds, so only scripts/soak holds lateness to its real bound. */
    private static final Duration TOLERANCE = Duration.ofSeconds(10);

    @Test
    void noPromiseIsBrokenWhileInstancesTheNetworkAndRedisFail() throws Exception {
        List<Kind> faults = List.of(Kind.KILL, Kind.FREEZE, Kind.SILENCE, Kind.SCRIPT_FLUSH, Kind.RESTART);
        RunSize size = new RunSize(5_000, faults.size(), 400, 210, 2, 1);
        // The server's jar is built after this module.
        SoakSetup setup = SoakSetup.durable(RedisLayout.STANDALONE, Phase.FAULTS, faults, false);

        Path directory = Path.of("target", "soak", "test");

        SoakRunner.run("ShortSoakTest", setup, size, directory);
        SoakRun run = SoakRun.check(directory, TOLERANCE);

        System.out.println(SoakReport.soak(List.of(run)));
        CheckResult result = run.result();
        assertThat(run.record().brokeOffWith()).isNull();
        assertThat(result.examples()).as("broken promises").isEmpty();
        assertThat(run.recoveries()).flatMap(Recovery::kinds).containsExactlyInAnyOrderElementsOf(faults);
        assertThat(run.timers()).isGreaterThanOrEqualTo(size.timers());
        assertThat(Tally.values())
                .as("the load has something of each kind")
                .filteredOn(tally -> tally != Tally.REFUSED && tally != Tally.SERVED && tally != Tally.WEBHOOKS)
                .allMatch(tally -> result.count(tally) > 0);
        assertThat(result.findings()).containsKeys(Finding.REPEAT_AFTER_EXCEPTION, Finding.LATE_STOP_AFTER_FIRING);
    }
}
