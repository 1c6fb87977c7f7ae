package io.github.sessiontimer.benchmarks.soak.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.benchmarks.soak.history.Call.Answer;
import io.github.sessiontimer.benchmarks.soak.history.Call.Operation;
import io.github.sessiontimer.benchmarks.soak.history.Delivery.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {

    @TempDir
    Path directory;

    @Test
    void whatAKilledInstanceLeftOpenIsInDoubtOrCutOffAtItsDeath() throws IOException {
        Fault kill = new Fault(Fault.Kind.KILL, "a", 140, 150);
        try (Journal a = new Journal(directory, "a");
                Journal b = new Journal(directory, "b");
                Journal faults = new Journal(directory, "faults")) {
            a.call(10, "s", Operation.START, 100, "note");
            a.answer(12, "s", Answer.STARTED);
            a.begin(120, "s", "event", 111, 1, "note");
            a.call(130, "s", Operation.STOP, 100, "-");
            faults.fault(kill);
            b.end(310, b.begin(300, "s", "event", 111, 2, "note"), Ending.RETURNED, 305);

            History history = History.read(directory);

            assertThat(history.faults()).containsExactly(kill);
            assertThat(history.sessions())
                    .containsExactly(new Session(
                            "s",
                            List.of(
                                    new Call(Operation.START, 100, "note", 10, 12, Answer.STARTED),
                                    new Call(Operation.STOP, 100, "-", 130, History.NEVER, Answer.IN_DOUBT)),
                            List.of(
                                    new Delivery("b", "event", 111, 2, "note", 300, 310, Ending.RETURNED, 305),
                                    new Delivery("a", "event", 111, 1, "note", 120, 140, Ending.CUT_OFF, 0))));
        }
    }

    @Test
    void onlyTheLastLineMayBeCutShort() throws IOException {
        Path journal = directory.resolve("a.history");
        Files.writeString(journal, "call 10 s START 100 -\nanswer 12 s STAR");
        assertThat(History.read(directory).sessions())
                .flatMap(Session::calls)
                .map(Call::answer)
                .containsExactly(Answer.IN_DOUBT);

        Files.writeString(journal, "call 10 s START 100 -\nanswer 12 s STAR\n");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> History.read(directory))
                .withMessageEndingWith("a.history: answer 12 s STAR");
    }
}
