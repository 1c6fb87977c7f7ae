package io.github.sessiontimer.benchmarks.soak;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.sessiontimer.benchmarks.Bench;
import org.junit.jupiter.api.Test;

class IndependenceTest {

    private static final JavaClasses PROGRAMS = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackagesOf(Bench.class);

    @Test
    void theCheckerSharesNoCodeWithTheLibrary() {
        classes()
                .that()
                .resideInAnyPackage("..soak.check", "..soak.history")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("..soak.check", "..soak.history", "java..", "org.jspecify..")
                .check(PROGRAMS);
    }

    @Test
    void noSoakOrBenchmarkUsesInternalsOfTheLibrary() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.github.sessiontimer.internal..")
                .check(PROGRAMS);
    }
}
