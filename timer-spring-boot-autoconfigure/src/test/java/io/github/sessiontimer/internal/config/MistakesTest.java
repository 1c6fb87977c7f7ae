package io.github.sessiontimer.internal.config;

import static io.github.sessiontimer.internal.config.Sources.read;
import static io.github.sessiontimer.internal.config.Sources.yaml;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.autoconfigure.Runners;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class MistakesTest {

    @Test
    void oneStartUpNamesEveryMistakeOnce() throws IOException {
        var source = yaml("""
                session-timer:
                  wrokers: 4
                  lease: 30
                  batch-size: 0
                  retry: { max-attempts: 0 }
                  business-hours:
                    desk: { zone: Nowhere/Town, open: ["mon-fry 09:00-17:00"], closed: [soon, later], shut: sun }
                    shop: { zone: UTC }
                  timers:
                    "[bad name]": { timeout: 1m }
                    idle: { timeout: soon, max-rate: -1, adopt-from: "session-timer:x" }
                    sla:
                      stages:
                        - { name: "a b", after: 1m }
                        - { name: breach }
                        - { name: breach, after: 5 }
                """);

        assertThatThrownBy(() -> read(source))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(
                        "have 18 mistakes",
                        "Did you mean session-timer.workers?",
                        "lease: 30",
                        "batch-size: 0",
                        "max-attempts: 0",
                        "Nowhere/Town",
                        "'fry'",
                        "closed[0]: soon",
                        "closed[1]: later",
                        "desk.shut",
                        "shop.open is missing",
                        "names a timer 'bad name'",
                        "timeout: soon",
                        "max-rate: -1",
                        "the starter's own keys",
                        "stages[0].name: a b",
                        "stages[1].after is missing",
                        "repeats an earlier stage",
                        "stages[2].after: 5");
    }

    @Test
    void unknownBusinessHoursAreAmongThem() {
        Runners.inMemory()
                .withPropertyValues(
                        "session-timer.workers=0", "session-timer.timers.a.hours=x", "session-timer.timers.b.hours=y")
                .run(context -> Runners.assertRefused(context)
                        .contains("3 mistakes", "workers: 0", "a.hours: x", "b.hours: y"));
    }
}
