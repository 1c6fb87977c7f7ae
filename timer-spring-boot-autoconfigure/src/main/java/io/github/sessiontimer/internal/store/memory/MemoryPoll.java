package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.CalendarNeededException;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Transition;
import io.github.sessiontimer.internal.model.Turns;
import io.github.sessiontimer.internal.store.Transaction;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
import io.github.sessiontimer.internal.store.search.LanePlace;
import io.github.sessiontimer.internal.store.search.Placement;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.stream.Stream;

/** Carries out one poll. It takes the same entries, in the same order, as a poll of Redis does. */
final class MemoryPoll {

    /** A poll that comes this much late loses none of the rate. */
    private static final long RATE_SLACK = 20_000;

    private static final int MAX_LOST_LEASES = 100;

    private final TimerTable table;
    private final Poll poll;
    private final TimerDefinition timer;
    private final long now;
    private final List<Claim> claims = new ArrayList<>();

    /** The sessions that it has met and could not claim. */
    private final List<String> obstacles = new ArrayList<>();

    private final Set<String> suspendedGroups;
    private final Map<String, Integer> takenBy = new HashMap<>();
    private boolean hasPassedOver;

    /** Whether the next in an ordered timer's order is in a group that is suspended. */
    private boolean isHeldUp;

    /** Whether the rate or the bytes allow no more. */
    private boolean isOver;

    private boolean takesSuspect;
    private int room;
    private int bytesLeft;

    MemoryPoll(TimerTable table, Poll poll, Set<String> suspendedGroups, long now) {
        this.suspendedGroups = suspendedGroups;
        this.table = table;
        this.poll = poll;
        this.timer = poll.timer();
        this.now = now;
        this.room = timer.ordered() ? Math.min(1, poll.room()) : poll.room();
        this.takesSuspect = poll.takesSuspect();
        this.bytesLeft = poll.maxBytes();
    }

    Poll.Reply run() {
        List<Poll.Result> results =
                poll.settlements().stream().map(this::settle).toList();
        table.sweep(now);
        boolean hasGroups = !table.queues.groups().isEmpty();
        long nextAt = table.suspended || poll.stages().isEmpty() ? Poll.NEVER : claim();
        List<Poll.Burial> buried = new ArrayList<>();
        for (String sessionId : obstacles) {
            apply(sessionId, new Command.Recover(poll.watched()), Caller.PLAIN)
                    .ifPresent(letter -> buried.add(Poll.Burial.of(timer, sessionId, letter)));
            nextAt = now;
        }
        claims.sort(Comparator.comparingLong(Claim::dueAt));
        Poll.Groups groups = hasPassedOver ? Poll.Groups.PASSED_OVER : hasGroups ? Poll.Groups.SOME : Poll.Groups.NONE;
        return new Poll.Reply(
                now, nextAt == Poll.NEVER ? nextAt : Math.max(0, nextAt - now), claims, results, buried, groups);
    }

    private Poll.Result settle(Settlement settlement) {
        if (settlement.lease().token().equals(table.turn)) {
            table.turn = null;
        }
        try {
            return new Poll.Result.Made(
                    apply(settlement.lease().sessionId(), settlement.command(), settlement.caller()));
        } catch (CalendarNeededException e) {
            return new Poll.Result.CalendarNeeded(e.hours());
        }
    }

    /** Returns when there is more to claim. */
    private long claim() {
        double interval = timer.maxRate() > 0 ? 1e6 / timer.maxRate() : 0;
        table.pacedUntil = Math.min(Math.max(table.pacedUntil, (double) (now - RATE_SLACK)), now + interval);
        if (poll.room() > 0) {
            due(table.band(Placement.Band.FIRING)).forEach(lost -> obstacles.add(lost.sessionId()));
        }
        long notBefore = 0;
        if (timer.ordered()) {
            notBefore = claimInOrder();
        } else if (roomLeft() > 0 && (!table.queues.rotation().isEmpty() || table.queues.nextJoinAt() <= now)) {
            claimInTurns();
        } else {
            claimRest();
        }
        if (table.queues.rotation().size() == 1) {
            table.queues.rotation().remove(Turns.NO_GROUP);
        }
        notBefore = isHeldUp && claims.isEmpty() ? Poll.NEVER : notBefore;
        long paced = interval > 0 ? (long) Math.ceil(table.pacedUntil) : 0;
        return Math.max(
                table.nextClaimAt(poll.watched(), takesSuspect, this::accepts, now), Math.max(notBefore, paced));
    }

    private void claimInTurns() {
        Set<String> rotation = table.queues.rotation();
        if (table.nextRestAt(poll.watched(), takesSuspect, this::accepts, now) <= now) {
            rotation.add(Turns.NO_GROUP);
        }
        table.queues.join(now);
        List<String> first = rotation.stream()
                .filter(group -> !suspendedGroups.contains(group))
                .limit(room + (long) poll.groupRooms().namedGroups())
                .filter(group -> group.equals(Turns.NO_GROUP) || accepts(group))
                .toList();
        Turns.share(first, poll.groupRooms().running(), this::roomLeft, this::takeTurn);
    }

    private int takeTurn(String group, int share) {
        boolean isRest = group.equals(Turns.NO_GROUP);
        int taken = isRest
                ? atMost(share, this::claimRest)
                : ofGroup(group, share, () -> {
                    claimFrom(table.queues.of(group, true));
                    claimFrom(table.queues.of(group, false));
                });
        // Running out of its own room shows nothing, and must not cost its place with the other instances.
        if (isRest && taken < share && roomLeft() > 0 && roomLeftOf(group) > 0) {
            table.queues.leaveRotation(group);
        } else if (taken > 0) {
            table.queues.moveToBack(group);
        } else if (!isRest && table.queues.earliest(group) > now) {
            // The clock has gone back since it joined.
            table.queues.leaveRotation(group);
        }
        return taken;
    }

    /** Claims what is in no group's queue: retries, then what waits in the lanes, then what is pending. */
    private void claimRest() {
        List<Lanes.Part> lanes = nextInLanes();
        ofGroup(Turns.NO_GROUP, room, () -> claimFrom(table.band(Placement.Band.RETRYING)));
        for (Lanes.Part part : lanes) {
            if (ofGroup(part.group(), room, () -> claimFrom(part.waiting())) > 0) {
                table.lanes.lastTurn = part.group();
            }
        }
        ofGroup(Turns.NO_GROUP, room, () -> claimFrom(table.band(Placement.Band.PENDING)));
    }

    private List<Lanes.Part> nextInLanes() {
        return table.lanes.next(poll.watched(), takesSuspect, this::accepts, now);
    }

    private boolean accepts(String group) {
        if (suspendedGroups.contains(group)) {
            return false;
        }
        hasPassedOver |= poll.groupRooms().of(group) == 0;
        return poll.groupRooms().of(group) > 0;
    }

    private int roomLeft() {
        return isOver ? 0 : room;
    }

    private int roomLeftOf(String group) {
        return poll.groupRooms().of(group) - takenBy.getOrDefault(group, 0);
    }

    /** Claims with room for no more than so many, and returns how many it has. */
    private int atMost(int count, Runnable claiming) {
        int withheld = Math.max(0, room - count);
        int before = claims.size();
        room -= withheld;
        claiming.run();
        room += withheld;
        return claims.size() - before;
    }

    /** The same, within the room of one group. */
    private int ofGroup(String group, int count, Runnable claiming) {
        int taken = atMost(Math.min(count, roomLeftOf(group)), claiming);
        takenBy.merge(group, taken, Integer::sum);
        return taken;
    }

    /** One delivery at a time, and one that has failed holds up the rest. Returns when the next may be claimed. */
    private long claimInOrder() {
        NavigableSet<TimerSearch.Position> firing = table.band(Placement.Band.FIRING);
        NavigableSet<TimerSearch.Position> retrying = table.band(Placement.Band.RETRYING);
        if (table.turn != null && table.turnEnds > now) {
            return table.turnEnds;
        }
        if (!firing.isEmpty()) {
            return firing.first().time();
        }
        table.queues.groups().stream()
                .flatMap(group -> Stream.of(table.queues.of(group, true), table.queues.of(group, false)))
                .flatMap(queue -> due(queue).stream())
                .forEach(queued -> obstacles.add(queued.sessionId()));
        if (!obstacles.isEmpty()) {
            return 0;
        }
        claimFrom(
                !retrying.isEmpty()
                        ? retrying
                        : Stream.concat(
                                        Stream.of(table.band(Placement.Band.PENDING)),
                                        nextInLanes().stream().map(Lanes.Part::waiting))
                                .min(Comparator.comparingLong(TimerTable::firstTime))
                                .orElseThrow());
        if (claims.isEmpty()) {
            return retrying.isEmpty() ? 0 : retrying.first().time();
        }
        table.turn = poll.token();
        table.turnEnds = now + Micros.of(poll.lease());
        return table.turnEnds;
    }

    private void claimFrom(NavigableSet<TimerSearch.Position> waiting) {
        TimerSearch.Position next = waiting.isEmpty() ? null : waiting.first();
        for (; next != null && next.time() <= now && roomLeft() > 0; next = waiting.higher(next)) {
            String sessionId = next.sessionId();
            Claim wanted = new Claim(timer, new LeaseId(sessionId, poll.token()), table.get(sessionId));
            boolean isSuspect = LanePlace.isOfSuspects(wanted.entry());
            if (isSuspect && !takesSuspect) {
                return;
            }
            if (!poll.watched().listensTo(wanted.countdown().stage)) {
                obstacles.add(sessionId);
                if (timer.ordered()) {
                    return;
                }
            } else if (suspendedGroups.contains(wanted.group()) && !timer.ordered()) {
                // It was started while the timer was ordered. The model moves it into its group's queue.
                obstacles.add(sessionId);
            } else if (suspendedGroups.contains(wanted.group())) {
                isHeldUp = true;
                isOver = true;
            } else if (admit(wanted)) {
                takesSuspect &= !isSuspect;
                apply(
                        sessionId,
                        new Command.Claim(timer, poll.token(), Micros.of(poll.lease()), poll.provisional()),
                        Caller.PLAIN);
                claims.add(new Claim(timer, wanted.lease(), table.get(sessionId)));
            }
        }
    }

    /** Returns whether the rate and the bytes allow this claim, and counts it. Only what goes to a handler is metered. */
    private boolean admit(Claim claim) {
        byte[] payload = claim.payload();
        int bytes = payload == null ? 0 : payload.length;
        boolean metered = timer.maxRate() > 0 && !claim.lapses(now);
        if ((metered && table.pacedUntil > now) || (!claims.isEmpty() && bytes > bytesLeft)) {
            isOver = true;
            return false;
        }
        table.pacedUntil += metered ? 1e6 / timer.maxRate() : 0;
        room--;
        bytesLeft -= bytes;
        return true;
    }

    private List<TimerSearch.Position> due(NavigableSet<TimerSearch.Position> waiting) {
        return waiting.stream()
                .takeWhile(position -> position.time() <= now)
                .limit(MAX_LOST_LEASES)
                .toList();
    }

    private <R> R apply(String sessionId, Command<R> command, Caller caller) {
        Transition transition = new Transition(table.get(sessionId), now, 0, caller);
        R result = transition.apply(command);
        table.store(sessionId, Transaction.Update.of(timer, transition), now);
        return result;
    }
}
