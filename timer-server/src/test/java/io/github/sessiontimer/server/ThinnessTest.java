package io.github.sessiontimer.server;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ThinnessTest {

    @Test
    void theServerUsesOnlyTheStartersPublicApiAndNeverRedis() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.github.sessiontimer.internal..",
                        "io.github.sessiontimer.autoconfigure..",
                        "io.lettuce..",
                        "org.springframework.data..")
                .check(new ClassFileImporter()
                        .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                        .importPackagesOf(TimerServerApplication.class));
    }
}
