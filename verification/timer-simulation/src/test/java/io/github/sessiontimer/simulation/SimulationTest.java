package io.github.sessiontimer.simulation;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.simulation.check.Times;
import io.github.sessiontimer.simulation.world.Journal.Count;
import io.github.sessiontimer.simulation.world.World;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulationTest {

    @ParameterizedTest
    @ValueSource(longs = {4, 5, 79, 187})
    void noPromiseIsBroken(long seed) {
        Simulation run = new Simulation(seed, null);

        assertThat(run.hasFailed()).withFailMessage(run::describeFailure).isFalse();
        assertThat(run.journal().countOf(Count.HANDLERS)).isGreaterThan(1000);
    }

    @Test
    void theSameSeedGivesTheSameRunAlsoWhileASessionIsWatched() {
        Simulation run = new Simulation(79, null);

        assertThat(run.journal().countOf(Count.FAULTS)).isPositive();
        assertThat(new Simulation(79, "chat-1").journal().digest())
                .isEqualTo(run.journal().digest())
                .isNotZero();
    }

    @Test
    void aFailureTellsItsSeedAndTheStoryOfItsSession() {
        Simulation run = new Simulation(79, null, world -> world.scheduler.after(Times.SECOND, () -> loseAll(world)));

        assertThat(run.hasFailed()).isTrue();
        assertThat(run.describeFailure())
                .contains("seed 79 FAILED: ", "BROKEN: ", "Replay it with: scripts/simulate --seed 79 --session ");
    }

    private static void loseAll(World world) {
        List<Command<?>> erasures = world.settings.timers().stream()
                .<Command<?>>map(Command.Erase::new)
                .toList();
        for (int number = 1; number < 1000; number++) {
            String session = "chat-" + number;
            world.shardOf(session).store().apply(Change.of(session, erasures)).join();
        }
    }

    @Test
    void theCheckerSharesNoCodeWithTheLibrarysInsides() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.github.sessiontimer.internal..", "..simulation.world..")
                .check(new ClassFileImporter().importPackages("io.github.sessiontimer.simulation.check"));
    }
}
