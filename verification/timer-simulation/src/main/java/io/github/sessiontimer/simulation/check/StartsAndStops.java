package io.github.sessiontimer.simulation.check;

import static io.github.sessiontimer.simulation.check.Times.NONE;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import java.util.List;

/** "What each call does" and "Sequence numbers", for the calls that begin and end timers. */
record StartsAndStops(Expected timer, Call call, Moment at) {

    StartResult start(Action start) {
        long number = call.number();
        if (timer.starts.outdates(number, at.step()) || timer.stops.outdates(number, at.step())) {
            return StartResult.STALE;
        }
        if (number != NONE) {
            timer.starts.set(number, at.step());
        }
        boolean restart = start.restart || call.restarts() || timer.rules.restartOnStart();
        Run old = timer.running;
        String group = start.group == null && restart && old != null ? old.group : start.group;
        if (restart) {
            timer.owed.clear();
        }
        if (restart && timer.changeable() != null && old.clock(at.now()) < old.lifetimeEnd) {
            restart(old, start, group);
            return StartResult.RESTARTED;
        }
        if (old != null && !hasBegunLastStage(old)) {
            if (number != NONE) {
                timer.successor = runOf(start, group, old.pausedAt, Long.MAX_VALUE);
            }
            if (restart) {
                old.payload = start.payload;
                old.group = group;
            }
            return StartResult.ALREADY_RUNNING;
        }
        if (old != null && !restart) {
            timer.owe(old);
        }
        boolean heldByPause = number != NONE && timer.highestIsPause && timer.pausesAndResumes.number > number;
        timer.running = runOf(start, group, heldByPause ? at.now() : NONE, Long.MAX_VALUE);
        timer.successor = null;
        timer.restsOn = number;
        return StartResult.STARTED;
    }

    private static boolean hasBegunLastStage(Run run) {
        return !run.hasStageToCome() && (run.heldBy != null || (run.isRetrying() && !run.isPaused()));
    }

    /** The lifetime is that of the first start, until a late stop ends that one. */
    private void restart(Run old, Action start, String group) {
        timer.running = runOf(start, group, old.pausedAt, old.lifetimeEnd);
        if (call.number() != NONE && old.lifetimeEnd != Long.MAX_VALUE) {
            timer.successor = runOf(start, group, old.pausedAt, Long.MAX_VALUE);
        } else {
            timer.successor = null;
            timer.restsOn = call.number();
        }
    }

    private Run runOf(Action start, String group, long pausedAt, long inheritedLifetimeEnd) {
        TimerRules rules = timer.rules;
        Run run = new Run(rules);
        run.number = call.number();
        run.payload = start.payload;
        run.group = group;
        run.hours = start.hours == null ? rules.hours() : start.hours;
        run.pausedAt = pausedAt;
        run.startOrder = at.step();
        long from = run.clock(start.startedAt == NONE ? at.now() : start.startedAt);
        long used = start.used + (start.startedAt == NONE ? 0 : run.openTime(start.startedAt, from, at));
        if (rules.fromStart() || run.hours != null) {
            run.origin = from;
            run.usedAtOrigin = used;
        }
        run.lifetimeEnd = inheritedLifetimeEnd == Long.MAX_VALUE && rules.maxLifetime() > 0
                ? from - used + rules.maxLifetime()
                : inheritedLifetimeEnd;
        if (start.stage >= 0) {
            run.afters[start.stage] = start.after;
        }
        run.stage = run.stageAfter(-1);
        if (start.deadline != NONE) {
            run.ownTimeout = Math.max(0, start.deadline + start.jitter - at.now());
            run.dueAtInstant(start.deadline + start.jitter, at);
        } else if (start.timeout != NONE) {
            run.afters[run.stage] = rules.fromStart() ? start.timeout : run.afters[run.stage];
            run.ownTimeout = start.timeout + start.jitter;
            run.count(from, run.ownTimeout - used, true, at);
        } else {
            run.count(from, run.after(run.stage) + start.jitter - used, true, at);
        }
        return run;
    }

    StopResult stop() {
        long number = call.number();
        if (timer.stops.outdates(number, at.step())) {
            return StopResult.STALE;
        }
        if (number != NONE) {
            timer.stops.set(number, at.step());
            boolean endsPause = timer.highestIsPause && timer.pausesAndResumes.number <= number;
            if (timer.pausesAndResumes.number <= number) {
                timer.pausesAndResumes.set(NONE, 0);
                timer.highestIsPause = false;
            }
            if (timer.starts.number > number) {
                stopStartsUpTo(number);
                if (endsPause) {
                    new Adjustments(timer, call, at).letRun();
                }
                return StopResult.STALE;
            }
        }
        timer.successor = null;
        return end(timer.all());
    }

    /** Afterwards the timer runs from a start above the stop, even if an earlier start's timeout has fired. */
    private void stopStartsUpTo(long stop) {
        timer.owed.removeIf(run -> run.number != NONE && run.number <= stop);
        timer.dead.removeIf(run -> run.number != NONE && run.number <= stop);
        if (timer.restsOn > stop) {
            return;
        }
        if (timer.successor == null) {
            timer.running = timer.restsOn == NONE ? timer.running : null;
            return;
        }
        if (timer.runsAsSuccessor()) {
            timer.running.lifetimeEnd = timer.successor.lifetimeEnd;
        } else {
            timer.running = timer.successor;
            timer.running.startOrder = 0;
        }
        timer.restsOn = timer.successor.number;
        timer.successor = null;
    }

    boolean stopGroup(String group) {
        if (timer.successor != null && group.equals(timer.successor.group)) {
            timer.successor = null;
        }
        List<Run> members = timer.all();
        members.removeIf(run -> !group.equals(run.group));
        return end(members) != StopResult.NOT_FOUND;
    }

    /** A handler that stops its own timer ends only the later stages. */
    private StopResult end(List<Run> runs) {
        boolean inHandler = false;
        for (Run run : runs) {
            inHandler |= run.heldBy != null;
            if (run.heldBy != null && run.heldBy == call.handlerOf()) {
                timer.owe(run);
            } else {
                timer.remove(run);
            }
        }
        return inHandler ? StopResult.FIRING : runs.isEmpty() ? StopResult.NOT_FOUND : StopResult.STOPPED;
    }

    /** The newest goes on with its later stages if no timer runs. Any other is an owed delivery. */
    int replay(Action replay) {
        List<Run> letters = takeDeadLetters(replay);
        for (Run letter : letters) {
            letter.attempts = 0;
            letter.failures = 0;
            letter.retryAt = at.now();
            if (letter == letters.get(letters.size() - 1) && timer.running == null && !letter.owed) {
                timer.running = letter;
                timer.restsOn = timer.successor == null ? letter.number : timer.restsOn;
            } else {
                letter.owed = true;
                timer.owed.add(letter);
            }
        }
        return letters.size();
    }

    List<Run> takeDeadLetters(Action action) {
        List<Run> letters = timer.dead.stream()
                .filter(letter -> action.group == null || action.group.equals(letter.group))
                .filter(letter -> !action.upToNow || letter.diedAt <= at.now())
                .toList();
        timer.dead.removeAll(letters);
        return letters;
    }

    boolean erase() {
        boolean existed = !timer.isForgotten(at.now());
        timer.all().forEach(timer::remove);
        timer.successor = null;
        List.of(timer.starts, timer.stops, timer.pausesAndResumes).forEach(highest -> highest.set(NONE, 0));
        timer.highestIsPause = false;
        return existed;
    }
}
