package io.github.sessiontimer.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.benchmarks.soak.check.Finding;
import io.github.sessiontimer.benchmarks.soak.check.Recovery;
import io.github.sessiontimer.benchmarks.soak.check.Verdict;
import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShortSoakTest {

    @Test
    void noPromiseIsBrokenWhileInstancesTheNetworkAndRedisFail() throws Exception {
        List<Kind> faults = List.of(Kind.KILL, Kind.FREEZE, Kind.SILENCE, Kind.SCRIPT_FLUSH, Kind.RESTART);
        Dose dose = new Dose(5_000, faults.size(), 600, 2, 1);

        Run run = Run.of(Scenario.durable(Topology.STANDALONE, faults), dose, Path.of("target", "soak", "test"));

        System.out.println(Report.soak(List.of(run)));
        Verdict verdict = run.verdict();
        assertThat(verdict.examples()).as("broken promises").isEmpty();
        assertThat(run.recoveries()).map(Recovery::kind).containsExactlyInAnyOrderElementsOf(faults);
        assertThat(verdict.timers()).isGreaterThanOrEqualTo(dose.timers());
        assertThat(List.of(verdict.stopped(), verdict.inDoubt(), verdict.count(Finding.REPEAT_AFTER_EXCEPTION)))
                .as("stops, calls in doubt and retries")
                .doesNotContain(0L);
    }
}
