package io.github.sessiontimer.internal.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** All that is stored of one timer for one session. An absent timer is an empty entry. */
public final class Entry {

    public Numbers numbers = Numbers.NONE;

    /** The timer that runs. */
    public @Nullable Countdown current;

    /** The highest start as it would run on its own, in case a stop from between the two starts is on its way. */
    public @Nullable Countdown successor;

    /** The number of the earliest start that the timer rests on, for its deadline or for its lifetime. */
    public OptionalLong restsOn = OptionalLong.empty();

    /** Deliveries of earlier timers that have begun and not ended. They come first, in this order. */
    public final List<Countdown> owed = new ArrayList<>(0);

    /** Oldest first. */
    public final List<Countdown> deadLetters = new ArrayList<>(0);

    public @Nullable Fired fired;

    /** When an entry that is not {@linkplain #isLive live} is forgotten; otherwise 0. */
    public long forgetAt;

    /** The last delivery of a timer that has ended, which {@code status} reports until the given time. */
    public record Fired(@Nullable String stage, long dueAt, int attempts, long until) {}

    /** Returns a copy that a transition can change without changing this entry. */
    public Entry copy() {
        Entry copy = new Entry();
        copy.numbers = numbers;
        copy.current = current == null ? null : current.copy();
        copy.successor = successor == null ? null : successor.copy();
        copy.restsOn = restsOn;
        owed.forEach(countdown -> copy.owed.add(countdown.copy()));
        deadLetters.forEach(countdown -> copy.deadLetters.add(countdown.copy()));
        copy.fired = fired;
        copy.forgetAt = forgetAt;
        return copy;
    }

    /** Returns the one countdown that is in a handler, or that goes to one next. */
    public @Nullable Countdown head() {
        return owed.isEmpty() || (current != null && current.lease != null) ? current : owed.get(0);
    }

    /** Returns the timer that runs, or else an owed delivery, or the newest dead letter. */
    @Nullable
    Countdown shown() {
        Countdown alive = current != null ? current : head();
        return alive != null || deadLetters.isEmpty() ? alive : deadLetters.get(deadLetters.size() - 1);
    }

    /** Returns the lease under which the head is in a handler, if it is. */
    public @Nullable Lease lease() {
        Countdown head = head();
        return head == null ? null : head.lease;
    }

    public boolean isHeldUnder(@Nullable String token) {
        Lease lease = lease();
        return lease != null && lease.token().equals(token);
    }

    /** Returns whether anything is still to be delivered, or waits for an operator. */
    public boolean isLive() {
        return current != null || !owed.isEmpty() || !deadLetters.isEmpty();
    }

    public boolean isForgotten(long now) {
        return !isLive() && forgetAt <= now;
    }

    /** Returns every countdown but the successor. The head is the first. */
    public List<Countdown> countdowns() {
        List<Countdown> all = new ArrayList<>(owed);
        if (current != null) {
            all.add(current.lease == null ? all.size() : 0, current);
        }
        all.addAll(deadLetters);
        return all;
    }

    /** Returns the newest dead letters, oldest first. With {@code dueAt}, only those that have this deadline. */
    public List<Countdown> newestDeadLetters(OptionalLong dueAt, int limit) {
        List<Countdown> all = deadLetters.stream()
                .filter(letter -> letter.dueAt == dueAt.orElse(letter.dueAt))
                .toList();
        return all.subList(Math.max(0, all.size() - limit), all.size());
    }

    /** Takes a countdown out of the entry, wherever it is. */
    void remove(Countdown countdown) {
        if (countdown.isSame(current)) {
            current = null;
            if (successor != null && countdown.hasDeadlineOf(successor)) {
                successor = null;
            }
        }
        owed.removeIf(countdown::isSame);
        deadLetters.removeIf(countdown::isSame);
    }

    /** Lets a countdown that is no longer the current one finish its stage, and no other. */
    void owe(Countdown countdown) {
        remove(countdown);
        countdown.endsWithStage = true;
        countdown.pausedAt = OptionalLong.empty();
        owed.add(countdown.lease == null ? owed.size() : 0, countdown);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Entry that && fields().equals(that.fields());
    }

    @Override
    public int hashCode() {
        return fields().hashCode();
    }

    @Override
    public String toString() {
        return fields().toString();
    }

    private List<@Nullable Object> fields() {
        return Arrays.asList(numbers, current, successor, restsOn, owed, deadLetters, fired, forgetAt);
    }
}
