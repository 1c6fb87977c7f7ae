package io.github.sessiontimer.internal.listener;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.DeadLetterEvent;
import io.github.sessiontimer.KeyExpiryGapEvent;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimersLostEvent;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.engine.host.Continuation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.support.AbstractApplicationContext;

/** A snapshot of the application's listeners. It tells which timers and stages to claim, and calls the listeners. */
public final class TimeoutListeners {

    private static final Log log = LogFactory.getLog(TimeoutListeners.class);

    private final Settings settings;
    private final List<TimeoutListener> listeners;
    private final List<TimeoutListener> gapListeners;
    private final List<TimeoutListener> deadLetterListeners;
    private final List<TimeoutListener> lossListeners;
    private final Set<String> bypassed;

    private TimeoutListeners(
            Settings settings,
            List<TimeoutListener> listeners,
            List<TimeoutListener> gapListeners,
            List<TimeoutListener> deadLetterListeners,
            List<TimeoutListener> lossListeners,
            Set<String> bypassed) {
        this.settings = settings;
        this.listeners = listeners;
        this.gapListeners = gapListeners;
        this.deadLetterListeners = deadLetterListeners;
        this.lossListeners = lossListeners;
        this.bypassed = bypassed;
    }

    /** Throws a {@link SetupException} if any of them would lose timeouts or gaps. */
    public static TimeoutListeners of(Collection<AbstractApplicationContext> contexts, Settings settings) {
        Set<String> bypassed = new LinkedHashSet<>();
        contexts.forEach(context -> bypassed.addAll(new ContextListeners(context).bypassed()));
        List<TimeoutListener> listeners = find(contexts, SessionTimeoutEvent.class);
        List<TimeoutListener> gapListeners =
                settings.keyExpiries().isEmpty() ? List.of() : find(contexts, KeyExpiryGapEvent.class);
        ListenerChecks.check(listeners, gapListeners, settings);
        return new TimeoutListeners(
                settings,
                listeners,
                gapListeners,
                find(contexts, DeadLetterEvent.class),
                find(contexts, TimersLostEvent.class),
                bypassed);
    }

    private static List<TimeoutListener> find(
            Collection<AbstractApplicationContext> contexts, Class<? extends ApplicationEvent> type) {
        Map<ApplicationListener<?>, TimeoutListener> found = new LinkedHashMap<>();
        for (AbstractApplicationContext context : contexts) {
            new ContextListeners(context)
                    .find(type)
                    .forEach(listener -> found.putIfAbsent(listener.listener(), listener));
        }
        return List.copyOf(found.values());
    }

    /** Returns true if there are none, or only listeners of all events. */
    public boolean isEmpty() {
        return Stream.of(listeners, gapListeners, deadLetterListeners, lossListeners)
                .flatMap(List::stream)
                .allMatch(listener -> listener.listenerMethod() == null);
    }

    public boolean hearsGaps() {
        return gapListeners.stream().anyMatch(listener -> listener.listenerMethod() != null);
    }

    /** Returns false if every listener's condition has turned it down. */
    public boolean publishGap(KeyExpiryGapEvent gap) {
        boolean handled = false;
        for (TimeoutListener listener : gapListeners) {
            handled |= listener.handles(gap);
        }
        return handled;
    }

    public void publishLoss(TimersLostEvent loss) {
        lossListeners.forEach(listener -> listener.handles(loss));
    }

    /** Returns a function for each listener of dead letters, which calls it with an event from this source. */
    public List<Consumer<DeadLetter>> deadLetterListeners(Object source) {
        return deadLetterListeners.stream()
                .<Consumer<DeadLetter>>map(listener -> letter -> listener.handles(new DeadLetterEvent(source, letter)))
                .toList();
    }

    /** Throws if every listener's condition turns it down, as a normal return would acknowledge it. */
    public @Nullable Continuation publish(SessionTimeoutEvent event) {
        return publishFrom(0, event, false);
    }

    private @Nullable Continuation publishFrom(int first, SessionTimeoutEvent event, boolean handledBefore) {
        boolean handled = handledBefore;
        for (int i = first; i < listeners.size(); i++) {
            TimeoutListener listener = listeners.get(i);
            if (listener.takes(event.timer(), event.stage())
                    && listener.condition().test(event)) {
                handled |= listener.listenerMethod() != null;
                Continuation rest = listener.call().apply(event);
                if (rest != null) {
                    int next = i + 1;
                    return new Continuation(rest.ready(), rest.next().andThen(() -> publishFrom(next, event, true)));
                }
            }
        }
        if (!handled) {
            throw new SessionTimerException(("No listener's condition accepts this timeout of the timer '%1$s', stage"
                            + " '%2$s'. Add a listener for it, or leave it to another service: name the timers in"
                            + " @OnSessionTimeout, or set session-timer.timers.%1$s.deliver to false. To ignore it, test"
                            + " in the listener's body and return.")
                    .formatted(event.timer(), event.stage()));
        }
        return null;
    }

    /** Returns the timers of which both these listeners and the others hear one stage. */
    public List<String> timersSharedWith(TimeoutListeners others) {
        return settings.timers().stream()
                .filter(timer -> !Collections.disjoint(heardStages(timer), others.heardStages(timer)))
                .map(TimerDefinition::name)
                .toList();
    }

    public List<WatchedTimer> watchedTimers() {
        return settings.timers().stream()
                .map(timer -> new WatchedTimer(timer, Set.copyOf(heardStages(timer)), !mayBlock(timer)))
                .toList();
    }

    private boolean mayBlock(TimerDefinition timer) {
        return listeners.stream().filter(TimeoutListener::mayBlock).anyMatch(listener -> listener.takes(timer.name()));
    }

    /** Returns the names of the listeners of each stage. A stage that this instance does not claim has none. */
    public Map<String, List<String>> namesByStage(TimerDefinition timer) {
        Map<String, List<String>> names = new LinkedHashMap<>();
        for (TimerDefinition.Stage stage : timer.stages()) {
            names.put(
                    stage.name(),
                    listeners.stream()
                            .filter(listener -> timer.deliver() && listener.listenerMethod() != null)
                            .filter(listener -> listener.takes(timer.name(), stage.name()))
                            .map(listener -> String.valueOf(listener.listenerMethod()))
                            .toList());
        }
        return names;
    }

    private List<String> heardStages(TimerDefinition timer) {
        return timer.stages().stream()
                .map(TimerDefinition.Stage::name)
                .filter(stage -> timer.deliver() && isHeard(timer.name(), stage))
                .toList();
    }

    private boolean isHeard(String timer, String stage) {
        return listeners.stream()
                .anyMatch(listener -> listener.listenerMethod() != null && listener.takes(timer, stage));
    }

    /** Logs what this instance claims, and warns of stages without a listener and of other likely mistakes. */
    public void report() {
        List<String> claimed = new ArrayList<>();
        List<String> left = new ArrayList<>();
        for (TimerDefinition timer : settings.timers()) {
            List<String> heard = heardStages(timer);
            (heard.isEmpty() ? left : claimed).add(timer.name());
            List<String> unheard = timer.stages().stream()
                    .map(TimerDefinition.Stage::name)
                    .filter(stage -> !heard.contains(stage))
                    .toList();
            if (!heard.isEmpty() && !unheard.isEmpty()) {
                log.warn(("Nothing here listens to the stages %s of the timer '%s'. A timer that reaches one waits in"
                                + " the store for an instance that does.")
                        .formatted(unheard, timer.name()));
            }
        }
        log.info("Timers of the namespace '%s' that this instance handles: %s; that it only starts and stops: %s"
                .formatted(settings.namespace(), claimed, left));
        if (!bypassed.isEmpty() && !claimed.isEmpty()) {
            log.warn("The application's event multicaster " + String.join(" and ", bypassed) + ", which would hide a"
                    + " listener's failure and lose its timeout. Timeouts bypass it: their listeners run on the timer's"
                    + " workers, and a failure is retried.");
        }
        listeners.forEach(TimeoutListeners::reportSkippedProxy);
    }

    private static void reportSkippedProxy(TimeoutListener listener) {
        ListenerMethod listenerMethod = listener.listenerMethod();
        if (listenerMethod != null && listenerMethod.runsOnTheProxy()) {
            log.warn("The proxy of its bean cannot override the listener " + listenerMethod + ", so @Transactional and"
                    + " other advice do not apply to that method. Make it public and not final.");
        }
    }
}
