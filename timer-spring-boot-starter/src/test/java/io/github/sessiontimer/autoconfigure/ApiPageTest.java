package io.github.sessiontimer.autoconfigure;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.ClassUtils;

/**
 * Keeps docs/api.md complete and true. Each public type has a heading there, and each of its public members is in the
 * first cell of a row below that heading.
 */
class ApiPageTest {

    private static final List<String> PACKAGES = List.of("io.github.sessiontimer", "io.github.sessiontimer.test");
    private static final Set<String> GENERATED = Set.of("equals", "hashCode", "toString", "values", "valueOf");
    private static final Pattern CODE = Pattern.compile("`([^`]+)`");

    @Test
    void thePageListsEveryPublicTypeAndMemberAndNoOther() throws IOException {
        List<String> api = new ArrayList<>();
        for (Class<?> type : publicTypes()) {
            String name =
                    type.getCanonicalName().substring(type.getPackageName().length() + 1);
            api.add(name);
            membersOf(type).forEach(member -> api.add(name + ": " + member));
        }
        List<String> page = listedOnThePage();

        assertThat(api).contains("SessionTimer: boolean pause(String sessionId)", "TestTimers: Instant now()");
        assertThat(api.stream().filter(entry -> !page.contains(entry)))
                .as("missing from docs/api.md")
                .isEmpty();
        assertThat(page.stream().filter(entry -> !api.contains(entry)))
                .as("on docs/api.md, but not in the API")
                .isEmpty();
    }

    private static List<String> listedOnThePage() {
        List<String> listed = new ArrayList<>();
        String type = null;
        for (String line : Page.at("docs/api.md").text().lines().toList()) {
            if (line.startsWith("### ")) {
                type = line.substring(4).replace("@", "");
                listed.add(type);
            } else if (line.startsWith("| `")) {
                String prefix = type + ": ";
                CODE.matcher(line.split("\\|", -1)[1]).results().forEach(code -> listed.add(prefix + code.group(1)));
            }
        }
        return listed;
    }

    private static List<Class<?>> publicTypes() throws IOException {
        List<Class<?>> types = new ArrayList<>();
        for (String name : PACKAGES) {
            String pattern = "classpath*:" + name.replace('.', '/') + "/*.class";
            for (Resource file : new PathMatchingResourcePatternResolver().getResources(pattern)) {
                Class<?> type = ClassUtils.resolveClassName(
                        name + "." + file.getFilename().replace(".class", ""), null);
                if (isVisible(type)) {
                    types.add(type);
                }
            }
        }
        return types;
    }

    private static boolean isVisible(Class<?> type) {
        return type == null || (Modifier.isPublic(type.getModifiers()) && isVisible(type.getEnclosingClass()));
    }

    /** Leaves out what the compiler adds, and what a supertype's entry covers. */
    private static Stream<String> membersOf(Class<?> type) {
        Stream<String> constants = publicOnes(type.getDeclaredFields()).map(Member::getName);
        Stream<String> constructors = publicOnes(type.getDeclaredConstructors())
                .filter(constructor -> !type.isRecord())
                .map(constructor -> "new " + type.getSimpleName() + parametersOf(constructor));
        Stream<String> methods = publicOnes(type.getDeclaredMethods())
                .filter(method -> !GENERATED.contains(method.getName()) && !overrides(method))
                .map(method -> nameOf(method.getGenericReturnType()) + " " + method.getName() + parametersOf(method));
        return Stream.of(constants, constructors, methods).flatMap(members -> members);
    }

    private static <M extends Member> Stream<M> publicOnes(M[] members) {
        return Arrays.stream(members)
                .filter(member -> Modifier.isPublic(member.getModifiers()) && !member.isSynthetic());
    }

    private static boolean overrides(Method method) {
        Class<?> parent = method.getDeclaringClass().getSuperclass();
        return parent != null && ClassUtils.hasMethod(parent, method.getName(), method.getParameterTypes());
    }

    private static String parametersOf(Executable call) {
        return Arrays.stream(call.getParameters())
                .map(parameter -> nameOf(parameter.getParameterizedType()) + " " + parameter.getName())
                .collect(joining(", ", "(", ")"));
    }

    /** Drops the packages and the outer classes. */
    private static String nameOf(Type type) {
        return type.getTypeName().replaceAll("\\w+[.$]", "");
    }
}
