package io.github.sessiontimer.test;

import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.github.sessiontimer.internal.outbox.OutboxAdmin;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.support.AbstractTestExecutionListener;

/** Gives each test method an empty store, its start time and a new engine, before its {@code @BeforeEach} methods. */
final class ResetTimersListener extends AbstractTestExecutionListener {

    @Override
    public void beforeTestMethod(TestContext test) {
        AutoConfigureTestTimers annotation =
                TestContextAnnotationUtils.findMergedAnnotation(test.getTestClass(), AutoConfigureTestTimers.class);
        if (annotation != null) {
            reset(test.getApplicationContext(), annotation.start().isBlank() ? null : parseStart(annotation.start()));
        }
    }

    static Instant parseStart(String start) {
        try {
            return ZonedDateTime.parse(start.strip().replace(' ', 'T')).toInstant();
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "@AutoConfigureTestTimers(start = \"" + start + "\") is no instant. Write the date, the time and"
                            + " the offset, such as 2027-03-26T15:00:00Z or 2027-03-26T16:00+01:00.",
                    e);
        }
    }

    private static void reset(ApplicationContext context, @Nullable Instant start) {
        EngineLifecycle lifecycle = context.getBean(EngineLifecycle.class);
        lifecycle.stop();
        // A row that is applied but not yet deleted would otherwise be applied again, to the next test's store.
        context.getBeanProvider(OutboxAdmin.class).ifAvailable(OutboxAdmin::clear);
        context.getBean(ErasableStore.class).erase();
        context.getBean(VirtualTime.class).rewind(start);
        context.getBean(SeenDeliveries.class).clear();
        lifecycle.start();
    }
}
