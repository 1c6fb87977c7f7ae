package io.github.sessiontimer.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

/**
 * japicmp lets a new enum constant or record component pass. Either breaks a user's code: a switch that names every
 * constant, or a record pattern that names every component.
 */
class EnumsAndRecordsTest {

    @Test
    void releasedEnumsAndRecordsKeepTheirExactMembers() throws Exception {
        List<Class<?>> checked = new ArrayList<>();
        for (String module : List.of("timer-spring-boot-autoconfigure", "timer-spring-boot-starter-test")) {
            Path jar = Build.releaseJars().resolve(module + ".jar");
            try (URLClassLoader release =
                    new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
                for (String name : publicEnumsAndRecords(jar)) {
                    Class<?> current = Class.forName(name);
                    assertThat(members(current)).as(name).isEqualTo(members(release.loadClass(name)));
                    checked.add(current);
                }
            }
        }
        assertThat(checked).contains(StopResult.class, TimerStatus.class);
    }

    private static List<String> publicEnumsAndRecords(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile())) {
            return new ClassFileImporter()
                    .importJar(file).stream()
                            .filter(type -> !type.getPackageName().matches(".*\\.(internal|autoconfigure)\\b.*"))
                            .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                            .filter(type -> type.isEnum() || type.isRecord())
                            .map(JavaClass::getName)
                            .toList();
        }
    }

    private static List<String> members(Class<?> type) {
        Object[] members = type.isEnum() ? type.getEnumConstants() : type.getRecordComponents();
        return Arrays.stream(members).map(Object::toString).toList();
    }
}
