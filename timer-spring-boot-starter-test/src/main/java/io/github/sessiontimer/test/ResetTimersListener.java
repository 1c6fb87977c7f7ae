package io.github.sessiontimer.test;

import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.support.AbstractTestExecutionListener;

/** Gives each test method an empty store and a new engine, before its {@code @BeforeEach} methods. */
final class ResetTimersListener extends AbstractTestExecutionListener {

    @Override
    public void beforeTestMethod(TestContext test) {
        if (TestContextAnnotationUtils.hasAnnotation(test.getTestClass(), AutoConfigureTestTimers.class)) {
            reset(test.getApplicationContext());
        }
    }

    private static void reset(ApplicationContext context) {
        EngineLifecycle lifecycle = context.getBean(EngineLifecycle.class);
        lifecycle.stop();
        context.getBean(ErasableStore.class).erase();
        context.getBean(VirtualTime.class).rewind();
        lifecycle.start();
    }
}
