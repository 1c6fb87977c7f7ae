package io.github.sessiontimer.benchmarks.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest {

    private static final String TRACE = "src/test/resources/small-trace.csv";

    private final StringWriter output = new StringWriter();

    @Test
    void listsTheTimeoutsThatATraceImplies() {
        assertThat(replay(TRACE, "--list")).isZero();
        assertThat(output.toString().lines())
                .containsExactly(
                        "15 messages in 6 sessions imply 5 timeouts.",
                        "nagged at second 150",
                        "returns at second 150",
                        "silent at second 150",
                        "late, with a comma at second 180",
                        "returns at second 420");
    }

    @Test
    void twoInstancesOnOneRedisDeliverJustThoseTimeouts() {
        int status = replay(TRACE, "--speed", "45");

        assertThat(output.toString())
                .contains("delivered 5:", "missing   0", "extra     0", "repeated  0", "early     0", "lateness  p50");
        assertThat(status).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "--timeout=150, Give a number and a unit",
        "--timeout=0s, Give a number and a unit",
        "--speed=0, --speed must be a number above 0",
        "--speed=NaN, --speed must be a number above 0",
        "--speed=0.001, more than a day"
    })
    void aBadOptionIsRefusedWithTheWayOut(String option, String message) {
        assertThat(replay(TRACE, option)).isEqualTo(2);
        assertThat(output.toString()).contains(message);
    }

    @Test
    void aMissingFileIsNamed() {
        assertThat(replay("absent.csv")).isEqualTo(2);
        assertThat(output.toString()).contains("absent.csv: there is no such file.");
    }

    private int replay(String... arguments) {
        PrintWriter writer = new PrintWriter(output, true);
        return Replay.commandLine().setOut(writer).setErr(writer).execute(arguments);
    }
}
