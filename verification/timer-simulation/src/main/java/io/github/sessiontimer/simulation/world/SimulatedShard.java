package io.github.sessiontimer.simulation.world;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.model.Settled;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.marks.Mark;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.GroupRooms;
import io.github.sessiontimer.internal.store.poll.HintListener;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import io.github.sessiontimer.simulation.check.Action;
import io.github.sessiontimer.simulation.check.Attempt;
import io.github.sessiontimer.simulation.check.Call;
import io.github.sessiontimer.simulation.check.ClaimChecks;
import io.github.sessiontimer.simulation.check.Ledger;
import io.github.sessiontimer.simulation.check.Moment;
import io.github.sessiontimer.simulation.check.Report;
import io.github.sessiontimer.simulation.check.TimerRules;
import io.github.sessiontimer.simulation.check.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The memory store as one shard. It takes each request as that arrives, and shows the checker what came of it. */
public final class SimulatedShard implements HintListener {

    final int index;
    private final World world;
    private final Journal journal;
    final ShardData data;
    private List<ClaimChecks> claimChecks;
    private long steps;

    SimulatedShard(World world, int index) {
        this.world = world;
        this.index = index;
        this.journal = world.journal;
        this.data = new ShardData(world, this);
        forgetClaims();
    }

    public long now() {
        return data.now();
    }

    /** For reading only. */
    public Ledger ledger() {
        return data.ledger();
    }

    /** For reading only. */
    public MemoryTimerStore store() {
        return data.store();
    }

    /** As Redis does, it takes a row only in the generation for which that was read. */
    CompletableFuture<List<Object>> applyRow(Change change, Instance from) {
        Mark mark = change.mark();
        Database.Row row = world.database.rowOf(mark);
        boolean isMeant = mark.validity().generation().orElseThrow()
                == data.version().lineage().current().id();
        Mark.Validity validity = isMeant ? mark.validity() : new Mark.Validity(0, 0, OptionalLong.empty());
        boolean restarts = row.wasApplied
                && change.commands().stream()
                        .allMatch(command -> !(command instanceof Command.Start start) || start.restart());
        Call call = new Call(row.call.actions(), row.call.number(), null, Math.min(row.calledAt, now()), restarts);
        data.countWrite();
        CompletableFuture<List<Object>> answer = apply(
                change.marked(new Mark(
                        mark.ledger(), mark.name(), mark.position(), mark.after(), mark.keptUntil(), validity)),
                call,
                from);
        if (!answer.isCompletedExceptionally()) {
            row.wasApplied = true;
            data.changeLedger(ledger -> ledger.row(change.sessionId(), row.place));
        }
        return answer;
    }

    CompletableFuture<List<Object>> apply(Change change, Call call, Instance from) {
        String session = change.sessionId();
        boolean tells = journal.about(session);
        CompletableFuture<List<Object>> answer = data.changeStore(store -> store.apply(change));
        if (answer.isCompletedExceptionally()) {
            return answer;
        }
        List<Object> results = answer.join();
        journal.count(Journal.Count.CALLS);
        Moment at = momentOf(change.caller());
        for (int i = 0; i < results.size(); i++) {
            Action action = call.actions().get(Math.min(i, call.actions().size() - 1));
            TimerRules rules = action.timer != null
                    ? action.timer
                    : world.rulesOf(change.commands().get(i).timer());
            Object result = Translation.resultOf(results.get(i));
            if (result == StartResult.STARTED || result == StartResult.RESTARTED) {
                journal.count(Journal.Count.TIMERS);
            }
            journal.digest(session.hashCode() * 31L
                    + (result instanceof Enum<?> named ? named.name().hashCode() : 9));
            if (tells) {
                tell(from, action + call.circumstances() + " -> " + result);
            }
            Attempt provisional = action.kind == Action.Kind.STATUS || !world.setup.hasOutbox()
                    ? null
                    : ledger().provisionalClaim(rules, session);
            boolean stands = provisional != null
                    && firing(change.commands().get(i).timer()).contains(session);
            data.changeLedger(ledger -> {
                if (provisional != null) {
                    ledger.undo(provisional);
                }
                ledger.call(rules, session, call, action, at, result);
                if (stands) {
                    ledger.redo(provisional);
                }
            });
            tellState(tells, rules, session);
        }
        return answer;
    }

    Poll.Reply poll(Poll poll, Instance from) {
        TimerRules rules = world.rulesOf(poll.timer());
        Poll.Reply reply = data.changeStore(store -> store.poll(poll)).join();
        journal.count(Journal.Count.POLLS);
        if (journal.watches(rules.name())) {
            tell(
                    from,
                    "polls with room " + poll.room() + ", " + poll.groupRooms() + " -> groups "
                            + reply.claims().stream().map(Claim::group).toList() + ", next in "
                            + Times.seconds(reply.nextIn()));
        }
        for (int i = 0; i < reply.results().size(); i++) {
            if (reply.results().get(i) instanceof Poll.Result.Made made) {
                settled(poll.settlements().get(i), made.settled(), from);
            }
        }
        if (poll.room() > 0) {
            findLostLeases(poll, rules, reply, from);
        }
        if (!reply.claims().isEmpty()) {
            claimChecks.get(rules.index()).polled(group -> Translation.hasTurnFor(poll, group), now());
        }
        for (Claim claim : reply.claims()) {
            claimed(claim, rules, poll, from);
        }
        return reply;
    }

    private void settled(Settlement settlement, Settled settled, Instance from) {
        Attempt attempt = from.attemptOf(settlement.lease());
        Report report = Translation.reportOf(settlement.ending());
        Moment at = momentOf(settlement.caller());
        boolean tells = journal.about(attempt.session);
        if (tells) {
            tell(from, "settles " + attempt.timer.name() + " as " + report + " -> " + settled);
        }
        journal.digest(attempt.session.hashCode() * 31L + settled.name().hashCode());
        world.handlerChecks.isReported(attempt, report, now());
        data.changeLedger(ledger -> ledger.settle(attempt, report, at, settled != Settled.NOT_HELD));
        claimChecks.get(attempt.timer.index()).settled(report, now());
        tellState(tells, attempt.timer, attempt.session);
    }

    /** A reply does not tell which leases its poll has taken back, but the list of firing timers does. */
    private void findLostLeases(Poll poll, TimerRules rules, Poll.Reply reply, Instance from) {
        List<Attempt> expired = ledger().expired(rules, now());
        if (expired.isEmpty()) {
            return;
        }
        Set<String> stillHeld = firing(poll.timer());
        reply.claims().forEach(claim -> stillHeld.remove(claim.lease().sessionId()));
        Moment at = momentOf(Caller.PLAIN);
        for (Attempt attempt : expired) {
            if (!stillHeld.contains(attempt.session)) {
                boolean tells = journal.about(attempt.session);
                if (tells) {
                    tell(from, "finds that the lease of " + rules.name() + " has run out");
                }
                world.handlerChecks.losesLease(attempt);
                data.changeLedger(ledger -> ledger.loseLease(attempt, at));
                claimChecks.get(rules.index()).recovered(attempt, from.host, world.now(), now());
                tellState(tells, rules, attempt.session);
            }
        }
    }

    private Set<String> firing(TimerDefinition timer) {
        TimerSearch.Selection firing =
                new TimerSearch.Selection(timer, TimerStatus.State.FIRING, null, OptionalLong.empty());
        return store().search().list(firing, 0, null, Integer.MAX_VALUE).join().found().stream()
                .map(TimerSearch.Found::sessionId)
                .collect(Collectors.toCollection(HashSet::new));
    }

    private void claimed(Claim claim, TimerRules rules, Poll poll, Instance from) {
        String session = claim.lease().sessionId();
        Attempt attempt = new Attempt(rules, session, Translation.eventOf(claim), from.host, world.now());
        if (journal.about(session)) {
            tell(from, "claims " + rules.name() + ": " + attempt.event);
        }
        journal.digest(session.hashCode() * 31L + claim.dueAt());
        if (poll.provisional()) {
            attempt.awaitRows(world.database.committed().getOrDefault(session, 0));
        }
        from.remember(claim.lease(), attempt);
        long now = now();
        data.changeLedger(ledger -> ledger.claim(attempt, now + Micros.of(poll.lease()), poll.provisional(), now));
        claimChecks.get(rules.index()).claimed(attempt, now);
    }

    Set<LeaseId> renew(
            TimerDefinition timer, List<LeaseId> leases, Duration span, Lease.Renewal renewal, Instance from) {
        Set<LeaseId> lost = data.changeStore(store -> store.renew(timer, 0, leases, span, renewal))
                .join();
        long leaseEnd = now() + Micros.of(span);
        boolean announces = renewal == Lease.Renewal.BEGIN;
        boolean confirms = renewal == Lease.Renewal.CONFIRM;
        for (LeaseId lease : leases) {
            Attempt attempt = from.attemptOf(lease);
            boolean held = !lost.contains(lease);
            if (journal.about(attempt.session)) {
                tell(from, "renews " + timer.name() + " (" + renewal + ") -> " + (held ? "held" : "lost"));
            }
            data.changeLedger(ledger -> ledger.renew(attempt, leaseEnd, announces, confirms, held));
            if (held) {
                world.handlerChecks.confirmed(attempt, announces, confirms, world.now());
            }
        }
        return lost;
    }

    CompletableFuture<Void> suspend(TimerDefinition timer, boolean suspended) {
        TimerRules rules = world.rulesOf(timer);
        data.changeLedger(ledger -> ledger.suspend(rules, suspended));
        claimChecks.set(rules.index(), claimChecksOf(rules));
        forgetHints();
        return data.changeStore(store -> store.suspend(timer, 0, suspended));
    }

    CompletableFuture<Set<String>> suspendGroup(String group, boolean suspended, List<TimerDefinition> timers) {
        data.changeLedger(ledger -> ledger.suspend(group, suspended));
        forgetClaims();
        forgetHints();
        return data.changeStore(store -> store.suspendGroup(group, 0, suspended, timers));
    }

    /** Has the next hint sent, whatever the instances were told before, as Redis does at a resume. */
    private void forgetHints() {
        world.instances.forEach(instance -> instance.store.forgetHints(index));
    }

    CompletableFuture<Void> refundRate(TimerDefinition timer, long claims) {
        claimChecks.get(world.rulesOf(timer).index()).refunded(claims);
        return data.changeStore(store -> store.refundRate(timer, 0, claims));
    }

    public void jump(long span) {
        // Whether a store has swept what it has forgotten is its own affair, until its clock goes back.
        for (TimerDefinition timer : world.settings.timers()) {
            Poll sweep = new Poll(
                    timer, 0, Set.of(), List.of(), 0, 0, GroupRooms.UNLIMITED, "sweep", Duration.ZERO, 0, false, false);
            data.changeStore(store -> store.poll(sweep)).join();
        }
        long before = now();
        data.changeLedger(ledger -> ledger.sweep(before));
        data.jump(span);
        forgetClaims();
        forgetHints();
    }

    public void goBackTo(long time) {
        data.goBackTo(time);
        forgetClaims();
        missedHints();
    }

    private void forgetClaims() {
        claimChecks = new ArrayList<>(
                world.setup.timers().stream().map(this::claimChecksOf).toList());
    }

    private ClaimChecks claimChecksOf(TimerRules timer) {
        long pollInterval = Micros.of(world.settings.pollInterval());
        return new ClaimChecks(timer, world.weather, pollInterval, world.setup.isHeardAlike(timer), now());
    }

    @Override
    public void dueIn(String timer, int shard, long micros) {
        for (int i = 0; i < world.instances.size(); i++) {
            world.instances.get(i).store.hint(timer, this, micros);
        }
    }

    @Override
    public void missedHints() {
        world.instances.forEach(instance -> instance.store.reconnect(index));
    }

    private Moment momentOf(Caller caller) {
        return new Moment(
                ++steps, now(), name -> world.almanac.twinOf(caller.calendars().apply(name)));
    }

    private void tell(Instance from, String what) {
        journal.tell("[shard at " + Times.show(now()) + "] " + from + " " + what);
    }

    private void tellState(boolean tells, TimerRules rules, String session) {
        if (tells) {
            journal.tell("    expected of " + rules.name() + ": " + ledger().describe(rules, session));
        }
    }
}
