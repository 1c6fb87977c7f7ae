package io.github.sessiontimer.benchmarks.soak.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SoakHistoryTest {

    @TempDir
    Path directory;

    @Test
    void whatAKilledInstanceLeftOpenIsInDoubtOrCutOffAtItsDeath() throws IOException {
        Fault kill = new Fault(1, Fault.Kind.KILL, "a", 140, 150);
        TimerCall start =
                new TimerCall("idle", Operation.START, 100, OwnStages.SKIP_FIRST, "note", 4, 10, 12, Answer.STARTED);
        TimerCall stop = new TimerCall(
                "idle", Operation.STOP, 100, OwnStages.NONE, "-", 5, 130, SoakHistory.NEVER, Answer.IN_DOUBT);
        HandlerRun first = new HandlerRun("a", "idle", 1, "event", 111, 1, "note", 4, 7, 120, 140, Exit.CUT_OFF, 0);
        HandlerRun second = new HandlerRun("b", "idle", 1, "event", 111, 2, "note", 4, 7, 300, 310, Exit.RETURNED, 305);
        try (Journal a = new Journal(directory, "a");
                Journal b = new Journal(directory, "b");
                Journal faults = new Journal(directory, "faults")) {
            a.call("s", start);
            a.answer(12, "s", "idle", Answer.STARTED);
            a.begin("s", first);
            a.call("s", stop);
            faults.fault(kill);
            b.end(310, b.begin("s", second), Exit.RETURNED, 305);

            SoakHistory history = SoakHistory.read(directory);

            assertThat(history.faults()).containsExactly(kill);
            assertThat(history.sessions())
                    .containsExactly(new Session("s", List.of(start, stop), List.of(second, first)));
        }
    }

    @Test
    void eachStepOfAChangeGetsItsOwnAnswer() throws IOException {
        Files.writeString(directory.resolve("a.history"), """
                call 10 s reply STOP 100 - 1 NONE
                call 10 s idle START 100 - 1 NONE
                answer 12 s reply NOT_FOUND
                answer 12 s idle STARTED
                """);

        assertThat(SoakHistory.read(directory).sessions())
                .flatMap(Session::calls)
                .map(TimerCall::answer)
                .containsExactly(Answer.NOT_FOUND, Answer.STARTED);
    }

    @Test
    void onlyTheLastLineMayBeCutShort() throws IOException {
        Path journal = directory.resolve("a.history");
        Files.writeString(journal, "call 10 s idle START 100 - 0 NONE\nanswer 12 s idle STAR");
        assertThat(SoakHistory.read(directory).sessions())
                .flatMap(Session::calls)
                .map(TimerCall::answer)
                .containsExactly(Answer.IN_DOUBT);

        Files.writeString(journal, "call 10 s idle START 100 - 0 NONE\nanswer 12 s idle STAR\n");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SoakHistory.read(directory))
                .withMessageEndingWith("a.history: answer 12 s idle STAR");
    }
}
