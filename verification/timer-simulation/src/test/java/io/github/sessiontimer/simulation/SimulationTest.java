package io.github.sessiontimer.simulation;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.github.sessiontimer.simulation.check.Times;
import io.github.sessiontimer.simulation.world.Journal.Count;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulationTest {

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 79})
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
        Simulation run = new Simulation(
                79,
                null,
                world -> world.scheduler.after(
                        Times.SECOND,
                        () -> world.shards
                                .get(0)
                                .store()
                                .suspend(world.settings.timer("default"), 0, true)
                                .join()));

        assertThat(run.hasFailed()).isTrue();
        assertThat(run.describeFailure())
                .contains("seed 79 FAILED: ", "BROKEN: ", "Replay it with: scripts/simulate --seed 79 --session ");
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
