package io.github.sessiontimer.internal.lifecycle;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/**
 * Keeps a cached test context from claiming timeouts while tests run in another context. Spring Framework 7 pauses
 * such contexts itself, but 6 leaves them running.
 *
 * <p>Only Spring's test framework loads this class. It is not in the test kit, as tests on a real Redis need it most.
 */
final class CachedTestContexts implements TestExecutionListener {

    /** The test classes that are using each context. Static, as each test class gets a new listener. */
    private static final Map<EngineLifecycle, Set<Class<?>>> users = new WeakHashMap<>();

    /** Comes before a new context is loaded, so that the timers which it starts as it loads are its own too. */
    @Override
    public void beforeTestClass(TestContext test) {
        use(test);
    }

    @Override
    public void prepareTestInstance(TestContext test) {
        use(test);
    }

    /** The context is a new one here if the method before has marked it dirty. */
    @Override
    public void beforeTestMethod(TestContext test) {
        use(test);
    }

    /** The context goes on claiming until a test needs another, as the next class often needs the same one. */
    @Override
    public void afterTestClass(TestContext test) {
        synchronized (users) {
            users.values().forEach(classes -> classes.remove(test.getTestClass()));
        }
    }

    private static void use(TestContext test) {
        Collection<EngineLifecycle> own = test.hasApplicationContext()
                ? BeanFactoryUtils.beansOfTypeIncludingAncestors(
                                test.getApplicationContext(), EngineLifecycle.class, false, false)
                        .values()
                : List.of();
        synchronized (users) {
            own.forEach(lifecycle ->
                    users.computeIfAbsent(lifecycle, first -> new HashSet<>()).add(test.getTestClass()));
            users.forEach((lifecycle, classes) ->
                    lifecycle.setUnusedByTests(classes.isEmpty()).join());
        }
    }
}
