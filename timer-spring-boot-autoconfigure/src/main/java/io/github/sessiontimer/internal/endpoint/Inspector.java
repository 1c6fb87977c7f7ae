package io.github.sessiontimer.internal.endpoint;

import io.github.sessiontimer.GroupBacklog;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerPage;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.StoredStatus;
import io.github.sessiontimer.internal.observability.PollerHealth;
import io.github.sessiontimer.internal.service.KnownTimers;
import io.github.sessiontimer.internal.store.ShardCalls;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import io.github.sessiontimer.internal.store.search.TimerSearch.Selection;
import java.time.Duration;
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

    private static final String UNDECLARED_TIMER =
            "This instance does not declare this timer, so it delivers none of it."
                    + " If the timer was renamed, give the new one 'stored-as: %s'. If it was dropped, declare it again until it"
                    + " is empty, or stop its sessions.";

    private static final String UNDECLARED_STAGE =
            "Timeouts are overdue in the stage '%1$s', which this instance does not"
                    + " declare. If the stage was renamed, give the new one 'stored-as: %1$s'. If it was dropped, declare it again"
                    + " until they have been handled, or stop their sessions.";

    /** The groups' backlogs cost in proportion to their number, so the overview reads them only from here on. */
    private static final Duration BEHIND = Duration.ofSeconds(1);

    private static final int DEFAULT_GROUPS = 50;
    private static final int MAX_GROUPS = 1000;

    private final Settings settings;
    private final TimerStore store;
    private final EngineLifecycle lifecycle;
    private final KnownTimers known;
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
        this.known = new KnownTimers(settings, store);
        this.service = service;
        this.admin = admin;
    }

    Reports.Overview overview() {
        List<TimerDefinition> all = await(known.readAll());
        Map<String, TimerCounts> countsByTimer = await(store.counts(all));
        Map<String, Reports.Timer> timers = new LinkedHashMap<>();
        for (TimerDefinition timer : all) {
            TimerCounts counts = countsByTimer.get(timer.name());
            // A timer with damaged keys is missing there. Counted alone, it fails with the reason.
            counts = counts != null ? counts : await(store.counts(timer));
            if (known.isDeclared(timer) || counts.pending() + counts.firing() + counts.paused() + counts.dead() > 0) {
                timers.put(timer.name(), report(timer, counts));
            }
        }
        return new Reports.Overview(settings.namespace(), store.shards(), timers, admin.suspendedGroups());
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
        Limits.checkSessionId(sessionId);
        for (TimerDefinition timer : await(known.readAllOf(sessionId))) {
            statusOf(timer, sessionId).ifPresent(status -> timers.put(timer.name(), Reports.Status.of(status)));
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

    private Optional<TimerStatus> statusOf(TimerDefinition timer, String sessionId) {
        return known.isDeclared(timer)
                ? service.timer(timer.name()).status(sessionId)
                : await(store.apply(sessionId, new Command.Status(timer))).map(StoredStatus::status);
    }

    Reports.DeadLetters deadLetters(String timer, int page) {
        List<Reports.Letter> letters =
                admin.deadLetters(timer, page).stream().map(Reports.Letter::of).toList();
        long total = await(store.counts(known.timer(timer))).dead();
        return new Reports.DeadLetters(timer, page, SessionTimerAdmin.PAGE_SIZE, total, letters);
    }

    Reports.Page list(String timer, ListParameters parameters) {
        TimerQuery query = parameters.toQuery(timer);
        Optional<String> cursor = parameters.cursor();
        TimerPage page = parameters.longestFirst(query)
                ? new LongestPaused(admin).list(query, cursor.orElse(null))
                : admin.list(cursor.map(query::after).orElse(query));
        TimerDefinition definition = known.timer(timer);
        return new Reports.Page(
                query.getTimer(),
                page.entries().stream().map(Reports.Listed::of).toList(),
                page.next().orElse(null),
                definition.listsStages()
                        ? definition.stages().stream()
                                .skip(1)
                                .map(TimerDefinition.Stage::name)
                                .toList()
                        : List.of());
    }

    Reports.Count count(TimerQuery query) {
        return new Reports.Count(query.getTimer(), admin.count(query));
    }

    Reports.Group group(String group) {
        Map<String, Long> timers = new LinkedHashMap<>();
        for (TimerDefinition timer : await(known.readAll())) {
            TimerQuery query = TimerQuery.of(timer.name()).group(group);
            for (TimerStatus.State state : EnumSet.complementOf(EnumSet.of(TimerStatus.State.FIRED))) {
                timers.merge(timer.name(), admin.count(query.state(state)), Long::sum);
            }
        }
        return new Reports.Group(
                group, timers.values().stream().mapToLong(Long::longValue).sum(), timers);
    }

    GroupReports.Backlog backlog(String timer, ListParameters parameters) {
        List<GroupBacklog> groups = admin.backlog(timer, parameters.limitOr(DEFAULT_GROUPS));
        return new GroupReports.Backlog(
                timer, groups.stream().map(GroupReports.Behind::of).toList());
    }

    GroupReports.Suspended suspendedGroups() {
        return new GroupReports.Suspended(admin.suspendedGroups());
    }

    Reports.SessionHistory history(String sessionId) {
        return new Reports.SessionHistory(
                sessionId,
                admin.history(sessionId).stream().map(Reports.Change::of).toList());
    }

    private Reports.Timer report(TimerDefinition timer, TimerCounts counts) {
        boolean declared = known.isDeclared(timer);
        Map<String, List<String>> listeners = declared ? lifecycle.listenersOf(timer) : Map.of();
        GroupFindings groups = groupsOf(timer, counts);
        return new Reports.Timer(
                counts.pending(),
                counts.backlog(),
                Reports.seconds(counts.overdue()),
                counts.firing(),
                counts.paused(),
                counts.dead(),
                counts.suspended(),
                listeners,
                declared ? lifecycle.pollAge(timer.name()).map(Reports::seconds).orElse(null) : null,
                groups.furthestBehind(),
                declared
                        ? notes(timer, counts, listeners, groups)
                        : List.of(UNDECLARED_TIMER.formatted(timer.storedAs())));
    }

    private GroupFindings groupsOf(TimerDefinition timer, TimerCounts counts) {
        if (counts.overdue().compareTo(BEHIND) < 0 && counts.suspendedOverdue().compareTo(BEHIND) < 0) {
            return GroupFindings.NONE;
        }
        return new GroupFindings(
                admin.backlog(timer.name(), MAX_GROUPS),
                known.isDeclared(timer) ? lifecycle.workersByGroup(timer.name()) : Map.of());
    }

    private List<String> notes(
            TimerDefinition timer, TimerCounts counts, Map<String, List<String>> listeners, GroupFindings groups) {
        List<String> notes = new ArrayList<>();
        if (counts.suspended()) {
            notes.add("Delivery is suspended: no instance claims this timer until it is resumed.");
        }
        groups.suspensionNote(timer.ordered()).ifPresent(notes::add);
        if (counts.overdue().compareTo(BEHIND) >= 0) {
            notes.addAll(groups.causeNotes());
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
        // What nobody claims stays at the front of the list.
        admin.list(TimerQuery.of(timer.name())).entries().stream()
                .map(TimerEntry::status)
                .filter(status -> status.remaining().isZero() && !timer.declares(status.stage()))
                .map(TimerStatus::stage)
                .distinct()
                .forEach(stage -> notes.add(UNDECLARED_STAGE.formatted(stage)));
        if (timer.maxRate() > 0) {
            notes.add("max-rate allows " + timer.maxRate() + " deliveries a second.");
        }
        if (timer.ordered()) {
            notes.add("The timer is ordered: one timeout in a handler or between attempts holds up the rest.");
        }
        return notes;
    }

    static <T> T await(CompletableFuture<T> call) {
        try {
            return call.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SessionTimerException cause ? cause : e;
        }
    }
}
