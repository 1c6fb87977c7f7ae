package io.github.sessiontimer.contract;

import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * To list the tests, PIT runs all of them once more for each class that it mutates, and ignores the results. This skips
 * those runs, except the first, which loads Spring before PIT begins to measure time.
 */
final class QuickListing implements InvocationInterceptor {

    private static final AtomicBoolean IS_WARM = new AtomicBoolean();

    @Override
    public void interceptTestMethod(
            Invocation<Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        if (isListing() && IS_WARM.getAndSet(true)) {
            test.skip();
        } else {
            test.proceed();
        }
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        interceptTestMethod(test, method, context);
    }

    private static boolean isListing() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith(".MutationTestMinion")
                        && frame.getMethodName().equals("findTestsForTestClasses")));
    }
}
