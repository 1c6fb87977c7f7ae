package io.github.sessiontimer.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TurnsTest {

    private final List<String> takes = new ArrayList<>();
    private int room;

    @ParameterizedTest
    @CsvSource({"0, 0, false", "0, 1, true", "1, 1, false", "1, 2, true"})
    void theLastFreeWorkerIsKeptForWhoeverHoldsNone(int held, int free, boolean mayTake) {
        assertThat(Turns.mayTake(held, free, 1)).isEqualTo(mayTake);
    }

    @Test
    void thoseThatHoldTheFewestCatchUpAndThenAllShareAlike() {
        share(6, Map.of("a", 3, "b", 1), "a", "b");

        assertThat(takes).containsExactly("b 2", "a 2", "b 2");
    }

    @Test
    void nobodyIsAskedOnceTheRoomIsGone() {
        share(2, Map.of(), "a", "b", "c");

        assertThat(takes).containsExactly("a 1", "b 1");
    }

    private void share(int forAll, Map<String, Integer> running, String... groups) {
        room = forAll;
        Turns.share(List.of(groups), running, () -> room, (group, count) -> {
            takes.add(group + " " + count);
            room -= count;
            return count;
        });
    }
}
