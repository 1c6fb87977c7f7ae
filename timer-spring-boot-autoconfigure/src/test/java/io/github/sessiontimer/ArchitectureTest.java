package io.github.sessiontimer;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.time.InstantSource;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Imports point one way: towards the API and the model. */
class ArchitectureTest {

    private static final String API = "io.github.sessiontimer";
    private static final String DEFINITION = API + ".internal.definition";
    private static final String CALENDAR = API + ".internal.calendar";
    private static final String MODEL = API + ".internal.model";
    private static final String STORE = API + ".internal.store";
    private static final String ENGINE = API + ".internal.engine";
    private static final String CONNECTION = STORE + ".redis.connection";
    private static final String[] HOST_SIDE = Stream.of(
                    "config", "input", "hours", "service", "transaction", "outbox..", "listener", "lifecycle")
            .map(name -> API + ".internal." + name)
            .toArray(String[]::new);
    private static final String WIRING = API + ".autoconfigure..";
    private static final String JAVA = "java..";
    private static final String NULLNESS = "org.jspecify..";
    private static final String LOGGING = "org.apache.commons.logging..";

    private static final JavaClasses CODE = new ClassFileImporter()
            .importUrl(SessionTimer.class.getProtectionDomain().getCodeSource().getLocation());

    private static void onlyImports(String importer, String... imported) {
        classes()
                .that()
                .resideInAPackage(importer)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(imported)
                .check(CODE);
    }

    @Test
    void theApiKnowsNothingBehindItButTheInsideOfACalendar() {
        onlyImports(
                API,
                API,
                CALENDAR,
                "org.springframework.core.io",
                JAVA,
                NULLNESS,
                "org.springframework.context..",
                "org.springframework.beans..",
                "org.springframework.core");
    }

    @Test
    void theModelKnowsOnlyTheApiAndHasNoClockThreadsOrChance() {
        onlyImports(MODEL, MODEL, DEFINITION, API, JAVA, NULLNESS);
        noClasses()
                .that()
                .resideInAPackage(MODEL)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.util.concurrent..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Thread.class, InstantSource.class, Random.class)
                .check(CODE);
    }

    @Test
    void theEngineKnowsNeitherSpringNorRedis() {
        onlyImports(
                ENGINE + "..",
                ENGINE + "..",
                STORE,
                STORE + ".poll",
                STORE + ".search",
                MODEL,
                DEFINITION,
                API + ".internal.hours",
                API,
                JAVA,
                NULLNESS,
                LOGGING,
                "org.slf4j..");
    }

    @Test
    void noStoreKnowsTheEngineOrSpring() {
        noClasses()
                .that()
                .resideInAPackage(STORE + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(ENGINE + "..", "org.springframework..")
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage(HOST_SIDE)
                .check(CODE);
    }

    @Test
    void theSpringLayerKnowsNoParticularStore() {
        noClasses()
                .that()
                .resideInAnyPackage(HOST_SIDE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        STORE + ".redis..",
                        STORE + ".memory",
                        "io.lettuce..",
                        "org.springframework.data..",
                        "io.micrometer..")
                .check(CODE);
    }

    @Test
    void connectionsKnowNothingOfTimers() {
        noClasses()
                .that()
                .resideInAPackage(CONNECTION)
                .should()
                .dependOnClassesThat(resideInAPackage(API + ".internal..").and(resideOutsideOfPackage(CONNECTION)))
                .check(CODE);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(CODE.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void nothingImportsTheWiring() {
        noClasses()
                .that()
                .resideOutsideOfPackage(WIRING)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(WIRING)
                .check(CODE);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("io.github.(**)").should().beFreeOfCycles().check(CODE);
    }
}
