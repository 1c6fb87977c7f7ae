package io.github.sessiontimer;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.AccessTarget;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.properties.HasReturnType;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Under the profile boot-4, finds a call that the newer libraries no longer have, also on a path that no test takes. */
class LinkageTest {

    /** The JDK and this project do not differ between the lines. Actuator and spring-jdbc are not on this class path. */
    private static final Pattern UNCHECKED = Pattern.compile(
            "(\\[|java\\.|io\\.github\\.sessiontimer|org\\.springframework\\.(jdbc|boot\\.actuate|boot\\.health)).*");

    @Test
    void everyLibraryMemberThatTheCodeUsesExists() {
        List<JavaAccess<?>> uses = new ClassFileImporter()
                        .importUrl(SessionTimer.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation())
                        .stream()
                        .flatMap(type -> type.getAccessesFromSelf().stream())
                        .filter(use -> !UNCHECKED
                                .matcher(use.getTargetOwner().getName())
                                .matches())
                        .toList();

        assertThat(uses).isNotEmpty();
        assertThat(uses.stream().filter(use -> !exists(use.getTarget())).map(JavaAccess::getDescription))
                .isEmpty();
    }

    private static boolean exists(AccessTarget target) {
        return target.resolveMember()
                .filter(member -> returnsTheSame(target, member))
                .isPresent();
    }

    private static boolean returnsTheSame(AccessTarget target, JavaMember member) {
        return !(target instanceof HasReturnType called && member instanceof HasReturnType found)
                || called.getRawReturnType()
                        .getName()
                        .equals(found.getRawReturnType().getName());
    }
}
