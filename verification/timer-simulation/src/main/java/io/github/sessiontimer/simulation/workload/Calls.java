package io.github.sessiontimer.simulation.workload;

import static io.github.sessiontimer.simulation.check.Times.NONE;

import io.github.sessiontimer.AsyncSessionTimer;
import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.outbox.table.OutboxDatabaseException;
import io.github.sessiontimer.simulation.check.Action;
import io.github.sessiontimer.simulation.check.Call;
import io.github.sessiontimer.simulation.check.Times;
import io.github.sessiontimer.simulation.world.Instance;
import io.github.sessiontimer.simulation.world.World;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/** Makes a call through the library's public API. */
record Calls(World world) {

    /** Does nothing if no instance takes calls. */
    void make(String session, Call call) {
        Instance instance = world.anyInstance();
        if (instance != null) {
            make(instance, session, call);
        }
    }

    void make(Instance instance, String session, Call call) {
        try {
            instance.meaning(call, () -> {
                if (call.actions().size() == 1 && !needsChange(call)) {
                    makeAlone(instance, session, call.actions().get(0), call.number());
                } else {
                    expectOutagesOnly(changeOf(instance, session, call).applyAsync());
                }
            });
        } catch (RuntimeException e) {
            failUnlessExpected(e);
        }
    }

    /** Makes it in a transaction, which sometimes rolls back. */
    void write(String session, Call call) {
        Instance instance = world.anyInstance();
        if (instance == null || world.database.isAway()) {
            return;
        }
        if (world.journal.about(session)) {
            world.journal.tell(instance + " writes a row: " + call.actions() + call.circumstances());
        }
        try {
            instance.outbox.write(session, call, changeOf(instance, session, call), world.dice.chance(0.9));
        } catch (IllegalArgumentException e) {
            failUnlessExpected(e);
        }
    }

    private static boolean needsChange(Call call) {
        Action.Kind kind = call.actions().get(0).kind;
        return call.number() != NONE && (kind == Action.Kind.PAUSE || kind == Action.Kind.RESUME);
    }

    private void makeAlone(Instance instance, String session, Action action, long number) {
        String name = action.timer == null ? SessionTimerService.DEFAULT_TIMER : action.timer.name();
        AsyncSessionTimer timer = instance.timers.timer(name).async();
        instance.drawNext(action.jitter);
        switch (action.kind) {
            case START ->
                expectOutagesOnly(timer.start(
                        session,
                        number == NONE ? optionsOf(action) : optionsOf(action).sequence(number)));
            case STOP -> expectOutagesOnly(number == NONE ? timer.stop(session) : timer.stop(session, number));
            case PAUSE -> expectOutagesOnly(timer.pause(session));
            case RESUME -> expectOutagesOnly(timer.resume(session));
            case RESCHEDULE -> expectOutagesOnly(timer.reschedule(session, optionsOf(action)));
            case FIRE_NOW -> expectOutagesOnly(timer.fireNow(session));
            case STATUS -> expectOutagesOnly(timer.status(session));
            case REPLAY -> instance.runWaiting(() -> instance.admin.replay(name, session));
            case DISCARD -> instance.runWaiting(() -> instance.admin.discard(name, session));
            case ERASE -> instance.runWaiting(() -> instance.admin.erase(session));
            case STOP_GROUP -> throw new IllegalStateException("It is not for one session.");
        }
    }

    private static SessionChange changeOf(Instance instance, String session, Call call) {
        SessionChange change = instance.timers.change(session);
        for (Action action : call.actions()) {
            instance.drawNext(action.jitter);
            switch (action.kind) {
                case START -> change.start(action.timer.name(), optionsOf(action));
                case STOP -> change.stop(action.timer.name());
                case PAUSE -> change.pause(action.timer.name());
                case RESUME -> change.resume(action.timer.name());
                case RESCHEDULE -> change.reschedule(action.timer.name(), optionsOf(action));
                default -> throw new IllegalStateException(action + " is no step of a change.");
            }
        }
        return call.number() == NONE ? change : change.sequence(call.number());
    }

    private static StartOptions optionsOf(Action action) {
        StartOptions options = StartOptions.defaults();
        options = action.timeout == NONE ? options : options.timeout(Times.duration(action.timeout));
        options = action.deadline == NONE ? options : options.deadline(Times.instant(action.deadline));
        if (action.stage >= 0) {
            String stage = action.timer.stageName(action.stage);
            options = action.after == Action.SKIP
                    ? options.skipStage(stage)
                    : options.stage(stage, Times.duration(action.after));
        }
        options = action.startedAt == NONE ? options : options.startedAt(Times.instant(action.startedAt));
        options = action.used == 0 ? options : options.used(Times.duration(action.used));
        options = action.hours == null ? options : options.hours(action.hours);
        options = action.group == null ? options : options.group(action.group);
        options = action.payload == null ? options : options.payload(action.payload);
        return action.restart ? options.restart() : options;
    }

    private void expectOutagesOnly(CompletionStage<?> answer) {
        var unused = answer.exceptionally(failure -> {
            failUnlessExpected(failure instanceof CompletionException ? failure.getCause() : failure);
            return null;
        });
    }

    /** A call may fail for want of the store or of a calendar, or because a clock has gone back past its {@code startedAt}. */
    void failUnlessExpected(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        boolean isOutage =
                failure instanceof TimerStoreUnavailableException || failure instanceof OutboxDatabaseException;
        if (!isOutage && !message.contains("business hours") && !message.contains("future")) {
            world.journal.fail(failure);
        }
    }
}
