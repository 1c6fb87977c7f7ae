package io.github.sessiontimer.internal.endpoint;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerPage;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.github.sessiontimer.internal.observability.PollerHealth;
import io.github.sessiontimer.internal.store.ShardCalls;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import io.github.sessiontimer.internal.store.search.TimerSearch.Selection;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Puts the endpoint's reports together. Unlike the gauges, it asks the store each time. */
public final class Inspector {

    private final Settings settings;
    private final TimerStore store;
    private final EngineLifecycle lifecycle;
    private final SessionTimerService service;
    private final SessionTimerAdmin admin;

    public Inspector(
            Settings settings,
            TimerStore store,
            EngineLifecycle lifecycle,
            SessionTimerService service,
            SessionTimerAdmin admin) {
        this.settings = settings;
        this.store = store;
        this.lifecycle = lifecycle;
        this.service = service;
        this.admin = admin;
    }

    Reports.Overview overview() {
        Map<String, TimerCounts> countsByTimer = await(store.counts(settings.timers()));
        Map<String, Reports.Timer> timers = new LinkedHashMap<>();
        for (TimerDefinition timer : settings.timers()) {
            TimerCounts counts = countsByTimer.get(timer.name());
            // A timer with damaged keys is missing there. Counted alone, it fails with the reason.
            timers.put(timer.name(), report(timer, counts != null ? counts : await(store.counts(timer))));
        }
        return new Reports.Overview(settings.namespace(), store.shards(), timers);
    }

    /** Takes the earliest of the shards' clocks, so that whatever happens from now on, on any shard, is later. */
    Reports.Time time() {
        Selection any = new Selection(settings.timers().get(0), TimerStatus.State.DEAD, null, OptionalLong.empty());
        long now = ShardCalls.fewAtATime(store.shards(), shard -> store.search().list(any, shard, null, 1)).stream()
                .mapToLong(listing -> await(listing).now())
                .min()
                .orElseThrow();
        return new Reports.Time(Micros.toInstant(now).toString());
    }

    Reports.Session session(String sessionId) {
        Map<String, Reports.Status> timers = new LinkedHashMap<>();
        Map<String, List<Reports.Letter>> deadLetters = new LinkedHashMap<>();
        for (TimerDefinition timer : settings.timers()) {
            service.timer(timer.name())
                    .status(sessionId)
                    .ifPresent(status -> timers.put(timer.name(), Reports.Status.of(status)));
            List<Reports.Letter> letters = await(store.search()
                            .deadLettersOf(timer, sessionId, OptionalLong.empty(), SessionTimerAdmin.PAGE_SIZE))
                    .stream()
                    .map(Reports.Letter::of)
                    .toList();
            if (!letters.isEmpty()) {
                deadLetters.put(timer.name(), letters);
            }
        }
        return new Reports.Session(sessionId, timers, deadLetters);
    }

    Reports.DeadLetters deadLetters(String timer, int page) {
        List<Reports.Letter> letters =
                admin.deadLetters(timer, page).stream().map(Reports.Letter::of).toList();
        long total = await(store.counts(settings.timer(timer))).dead();
        return new Reports.DeadLetters(timer, page, SessionTimerAdmin.PAGE_SIZE, total, letters);
    }

    Reports.Page list(String timer, ListParameters parameters) {
        TimerQuery query = parameters.toQuery(timer);
        Optional<String> cursor = parameters.cursor();
        TimerPage page = parameters.longestFirst(query)
                ? new LongestPaused(admin).list(query, cursor.orElse(null))
                : admin.list(cursor.map(query::after).orElse(query));
        return new Reports.Page(
                query.getTimer(),
                page.entries().stream().map(Reports.Listed::of).toList(),
                page.next().orElse(null));
    }

    Reports.Count count(TimerQuery query) {
        return new Reports.Count(query.getTimer(), admin.count(query));
    }

    Reports.Group group(String group) {
        Map<String, Long> timers = new LinkedHashMap<>();
        for (TimerDefinition timer : settings.timers()) {
            TimerQuery query = TimerQuery.of(timer.name()).group(group);
            for (TimerStatus.State state : EnumSet.complementOf(EnumSet.of(TimerStatus.State.FIRED))) {
                timers.merge(timer.name(), admin.count(query.state(state)), Long::sum);
            }
        }
        return new Reports.Group(
                group, timers.values().stream().mapToLong(Long::longValue).sum(), timers);
    }

    Reports.SessionHistory history(String sessionId) {
        return new Reports.SessionHistory(
                sessionId,
                admin.history(sessionId).stream().map(Reports.Change::of).toList());
    }

    private Reports.Timer report(TimerDefinition timer, TimerCounts counts) {
        Map<String, List<String>> listeners = lifecycle.listenersOf(timer);
        return new Reports.Timer(
                counts.pending(),
                counts.backlog(),
                Reports.seconds(counts.overdue()),
                counts.firing(),
                counts.paused(),
                counts.dead(),
                counts.suspended(),
                listeners,
                lifecycle.pollAge(timer.name()).map(Reports::seconds).orElse(null),
                notes(timer, counts, listeners));
    }

    private List<String> notes(TimerDefinition timer, TimerCounts counts, Map<String, List<String>> listeners) {
        List<String> notes = new ArrayList<>();
        if (counts.suspended()) {
            notes.add("Delivery is suspended: no instance claims this timer until it is resumed.");
        }
        if (counts.overdue().isZero()) {
            return notes;
        }
        if (!PollerHealth.of(lifecycle, settings).up()) {
            notes.add("This instance's poller is stuck or behind.");
        }
        if (!timer.deliver()) {
            notes.add("This instance has deliver: false, and leaves the timer to another service.");
        } else {
            listeners.forEach((stage, names) -> {
                if (names.isEmpty()) {
                    notes.add("Nothing in this instance listens to the stage '" + stage + "'.");
                }
            });
        }
        if (timer.maxRate() > 0) {
            notes.add("max-rate allows " + timer.maxRate() + " deliveries a second.");
        }
        if (timer.ordered()) {
            notes.add("The timer is ordered: one timeout in a handler or between attempts holds up the rest.");
        }
        return notes;
    }

    private static <T> T await(CompletableFuture<T> call) {
        try {
            return call.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SessionTimerException cause ? cause : e;
        }
    }
}
