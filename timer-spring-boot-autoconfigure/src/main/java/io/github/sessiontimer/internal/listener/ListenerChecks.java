package io.github.sessiontimer.internal.listener;

import io.github.sessiontimer.KeyExpiryGapEvent;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.springframework.context.event.EventListener;
import org.springframework.core.KotlinDetector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Refuses listeners that would lose timeouts or gaps, or never get one, and names all of them at once. */
final class ListenerChecks {

    private static final String TRANSACTIONAL =
            "org.springframework.transaction.event.TransactionalApplicationListener";

    private static final List<String> COROUTINE_SUPPORT =
            List.of("kotlinx.coroutines.reactor.MonoKt", "kotlin.reflect.full.KClasses");

    /** The event that a listener takes, and the words for it in messages. */
    private record Kind(Class<?> event, String plural, String annotations) {}

    private static final Kind TIMEOUTS =
            new Kind(SessionTimeoutEvent.class, "timeouts", "@EventListener or @OnSessionTimeout");
    private static final Kind GAPS = new Kind(KeyExpiryGapEvent.class, "gaps", "@EventListener");

    private final Settings settings;
    private final List<String> problems = new ArrayList<>();
    private final Set<String> fixes = new LinkedHashSet<>();

    private ListenerChecks(Settings settings) {
        this.settings = settings;
    }

    static void check(List<TimeoutListener> listeners, List<TimeoutListener> gapListeners, Settings settings) {
        ListenerChecks checks = new ListenerChecks(settings);
        listeners.forEach(listener -> checks.check(listener, TIMEOUTS));
        gapListeners.forEach(listener -> checks.check(listener, GAPS));
        if (!checks.problems.isEmpty()) {
            String newLine = System.lineSeparator();
            throw new SetupException(String.join(newLine, checks.problems), String.join(newLine, checks.fixes));
        }
    }

    private void check(TimeoutListener listener, Kind kind) {
        ListenerMethod listenerMethod = listener.listenerMethod();
        if (listenerMethod != null) {
            showsWhenItIsDone(listenerMethod, kind);
            canBeCalled(listener, listenerMethod, kind);
            reachesItsBean(listenerMethod);
            Set<String> timers = listener.timers();
            if (timers != null) {
                timers.forEach(timer -> namesWhatIsDeclared(listener, listenerMethod, timer));
            }
        }
    }

    private void showsWhenItIsDone(ListenerMethod listenerMethod, Kind kind) {
        Method method = listenerMethod.method();
        boolean isAsync = AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(listenerMethod.type(), Async.class);
        // For a method that returns a future, the proxy returns one that covers the whole call.
        if (isAsync && !Future.class.isAssignableFrom(method.getReturnType())) {
            refuse(
                    listenerMethod,
                    "is @Async: its %s would be acknowledged before the work is done, and lost if that fails."
                            .formatted(kind.plural()),
                    "Remove @Async: the listener already runs on a worker thread. Or return a CompletableFuture.");
        }
        ClassLoader loader = listenerMethod.type().getClassLoader();
        if (KotlinDetector.isSuspendingFunction(method)
                && !COROUTINE_SUPPORT.stream().allMatch(type -> ClassUtils.isPresent(type, loader))) {
            refuse(
                    listenerMethod,
                    "is a suspending function, and Spring lacks a library to call it, so every delivery would fail.",
                    "Add kotlinx-coroutines-reactor and kotlin-reflect.");
        }
    }

    private void canBeCalled(TimeoutListener listener, ListenerMethod listenerMethod, Kind kind) {
        Method method = listenerMethod.method();
        EventListener annotation = AnnotatedElementUtils.findMergedAnnotation(method, EventListener.class);
        boolean needsTransaction = annotation != null
                ? !annotation.defaultExecution()
                : ClassUtils.getAllInterfacesAsSet(listener.listener()).stream()
                        .anyMatch(type -> type.getName().equals(TRANSACTIONAL));
        if (needsTransaction) {
            refuse(
                    listenerMethod,
                    "waits for a transaction, as a @TransactionalEventListener does. "
                            + StringUtils.capitalize(kind.plural())
                            + " are published outside any, so it would never be called and they would be lost.",
                    "Use " + kind.annotations() + ", with @Transactional if the listener needs a transaction.");
        }
        int parameters = method.getParameterCount() - (KotlinDetector.isSuspendingFunction(method) ? 1 : 0);
        if (parameters == 1 && !method.getParameterTypes()[0].isAssignableFrom(kind.event())) {
            refuse(
                    listenerMethod,
                    "takes a " + method.getParameterTypes()[0].getSimpleName() + ", so every delivery would fail.",
                    "Give the listener one parameter, of type " + kind.event().getSimpleName() + ".");
        }
    }

    private void reachesItsBean(ListenerMethod listenerMethod) {
        if (listenerMethod.runsOnTheProxy() && listenerMethod.canReadFields()) {
            boolean isFinal = Modifier.isFinal(listenerMethod.method().getModifiers());
            refuse(
                    listenerMethod,
                    (isFinal ? "is final" : "is package-private in a superclass from another package")
                            + ", and its bean is behind a proxy, as for @Transactional. It would run on the proxy"
                            + " itself, whose fields are all null.",
                    "Make the method public and not final (in Kotlin, open).");
        }
        String scope = listenerMethod.webScope();
        if (scope != null) {
            refuse(
                    listenerMethod,
                    "is in a bean of the scope '" + scope + "'. Listeners run outside any web request, so every"
                            + " delivery would fail.",
                    "Move the listener to a singleton bean.");
        }
    }

    private void namesWhatIsDeclared(TimeoutListener listener, ListenerMethod listenerMethod, String timer) {
        for (String name : Arrays.asList(timer, listener.stage())) {
            if (name != null && name.contains("${")) {
                refuse(
                        listenerMethod,
                        "names '" + name + "', a placeholder that nothing resolves.",
                        "Define the property, or give the placeholder a default.");
                return;
            }
        }
        String fix = "Correct the name in @OnSessionTimeout, or declare it under session-timer.timers.";
        try {
            List<String> stages = settings.timer(timer).stages().stream()
                    .map(TimerDefinition.Stage::name)
                    .toList();
            if (listener.stage() != null && !stages.contains(listener.stage())) {
                refuse(
                        listenerMethod,
                        "would never be called. Unknown stage '%s'. The stages of '%s': %s."
                                .formatted(listener.stage(), timer, String.join(", ", stages)),
                        fix);
            }
        } catch (IllegalArgumentException unknownTimer) {
            refuse(listenerMethod, "would never be called. " + unknownTimer.getMessage(), fix);
        }
    }

    private void refuse(ListenerMethod listenerMethod, String problem, String fix) {
        problems.add("The listener " + listenerMethod + " " + problem);
        fixes.add(fix);
    }
}
