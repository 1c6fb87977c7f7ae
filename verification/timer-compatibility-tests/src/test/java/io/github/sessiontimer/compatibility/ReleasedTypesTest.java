package io.github.sessiontimer.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaEnumConstant;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasName;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.RetryAfterException;
import io.github.sessiontimer.StopResult;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What japicmp lets pass so that interfaces and records can grow, in the cases where it breaks documented code. */
class ReleasedTypesTest {

    /** A public type as the release has it, and as this build has it. */
    private record Type(JavaClass released, Class<?> current) {}

    private static final List<Type> TYPES = new ArrayList<>();

    @BeforeAll
    static void readTheRelease() throws IOException, ClassNotFoundException {
        for (String module : List.of("timer-spring-boot-autoconfigure", "timer-spring-boot-starter-test")) {
            Path path = Build.releaseJars().resolve(module + ".jar");
            try (JarFile jar = new JarFile(path.toFile())) {
                for (JavaClass type : new ClassFileImporter().importJar(jar)) {
                    if (type.getModifiers().contains(JavaModifier.PUBLIC)
                            && !type.getPackageName().matches(".*\\.(internal|autoconfigure)\\b.*")) {
                        TYPES.add(new Type(type, Class.forName(type.getName())));
                    }
                }
            }
        }
    }

    /** A new constant breaks a switch that names them all. */
    @Test
    void anEnumKeepsItsExactConstants() {
        for (Type type : typesLike(StopResult.class, Class::isEnum)) {
            assertThat(Arrays.stream(type.current().getEnumConstants()).map(constant -> ((Enum<?>) constant).name()))
                    .as(type.current().getName())
                    .containsExactlyInAnyOrderElementsOf(type.released().getEnumConstants().stream()
                            .map(JavaEnumConstant::name)
                            .toList());
        }
    }

    @Test
    void onlyARecordMayLoseAConstructor() {
        for (Type type : typesLike(RetryAfterException.class, current -> !current.isRecord())) {
            List<List<String>> released = type.released().getConstructors().stream()
                    .filter(constructor -> constructor.getModifiers().contains(JavaModifier.PUBLIC))
                    .map(constructor -> HasName.Utils.namesOf(constructor.getRawParameterTypes()))
                    .toList();

            assertThat(Arrays.stream(type.current().getConstructors()).map(ReleasedTypesTest::parametersOf))
                    .as("the constructors of " + type.current().getName())
                    .containsAll(released);
        }
    }

    @Test
    void anAnnotationOrAnInterfaceThatUsersImplementAsksForNothingNew() {
        Predicate<Class<?>> writtenByUsers = type -> type.isAnnotation() || type == BusinessHoursResolver.class;
        for (Type type : typesLike(OnSessionTimeout.class, writtenByUsers)) {
            List<String> released = type.released().getMethods().stream()
                    .filter(method -> method.getModifiers().contains(JavaModifier.ABSTRACT))
                    .filter(method -> method.getDefaultValue().isEmpty())
                    .map(JavaMethod::getName)
                    .toList();

            assertThat(Arrays.stream(type.current().getMethods())
                            .filter(method -> method.getDeclaringClass() != Annotation.class)
                            .filter(method -> Modifier.isAbstract(method.getModifiers()))
                            .filter(method -> method.getDefaultValue() == null)
                            .map(Method::getName))
                    .as("what a user must give to " + type.current().getName())
                    .isSubsetOf(released);
        }
    }

    /** The example shows that the release was read. */
    private static List<Type> typesLike(Class<?> example, Predicate<Class<?>> kind) {
        List<Type> types =
                TYPES.stream().filter(type -> kind.test(type.current())).toList();
        assertThat(types).anyMatch(type -> type.current() == example);
        return types;
    }

    private static List<String> parametersOf(Constructor<?> constructor) {
        return Arrays.stream(constructor.getParameterTypes())
                .map(Class::getName)
                .toList();
    }
}
