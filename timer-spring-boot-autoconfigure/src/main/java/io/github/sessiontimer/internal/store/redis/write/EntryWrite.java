package io.github.sessiontimer.internal.store.redis.write;

import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.model.Blob;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.Transaction;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.redis.format.Attachments;
import io.github.sessiontimer.internal.store.redis.format.HistoryCodec;
import io.github.sessiontimer.internal.store.redis.format.IndexMembers;
import io.github.sessiontimer.internal.store.redis.format.RecordCodec;
import io.github.sessiontimer.internal.store.redis.format.Scores;
import io.github.sessiontimer.internal.store.redis.format.StoredEntry;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.search.LanePlace;
import io.github.sessiontimer.internal.store.search.Placement;
import io.github.sessiontimer.internal.store.search.QueuePlace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes for lib/writes.lua how one entry changes, and what it must still be for that. */
public final class EntryWrite {

    private EntryWrite() {}

    /** Returns a write that stores nothing, but lets its call apply only if the entry is as it was read. */
    public static Request unchanged(StoredEntry stored) {
        return expecting(stored, false).flag("same", true);
    }

    /**
     * Returns a write that applies if the entry is as it was read.
     *
     * @param checksLease whether a renewal counts as a change. Most calls do not care, and must not lose to renewals.
     */
    public static Request ifUnchanged(
            byte[] sessionId, StoredEntry stored, Transaction.Update update, String instance, boolean checksLease) {
        Entry before = stored.corrupt() ? new Entry() : stored.entry();
        return describe(expecting(stored, checksLease), sessionId, before, update, instance);
    }

    private static Request expecting(StoredEntry stored, boolean checksLease) {
        Request write = new Request().put("was", stored.record());
        boolean checksScore =
                stored.record().length == 0 || (checksLease && stored.entry().lease() != null);
        return checksScore ? write.put("wasScore", stored.score()) : write;
    }

    /** Returns a write that applies if the entry is as this claim left it. */
    public static Request ifAsClaimed(byte[] sessionId, Claim claim, Transaction.Update update, String instance) {
        return describe(new Request().put("token", claim.lease().token()), sessionId, claim.entry(), update, instance);
    }

    /** Adds to a write what it takes to get from the entry that is stored to the update's. */
    public static Request describe(
            Request write, byte[] sessionId, Entry before, Transaction.Update update, String instance) {
        List<byte[]> notes = new ArrayList<>(0);
        update.notes()
                .forEach(note -> notes.add(HistoryCodec.encode(note.instance().isEmpty() ? note.by(instance) : note)));
        Request history = new Request().putIfAny("notes", notes).flag("erasesHistory", update.erasesHistory());
        return describe(write, sessionId, before, update.entry(), history);
    }

    /** Returns a write that stores an entry where there is none. */
    public static Request ofNew(byte[] sessionId, Entry entry) {
        return describe(new Request(), sessionId, new Entry(), entry, new Request());
    }

    private static Request describe(Request write, byte[] sessionId, Entry before, Entry after, Request history) {
        byte[] record = RecordCodec.encode(after);
        if (record != null) {
            write.put("record", record);
        }
        Placement placement = Placement.of(after);
        Lease held = before.lease();
        // A lease whose score has been removed by hand gets one again, or it would never run out.
        if (held != null && held.endsAt() != 0 && after.lease() != null) {
            write.flag("keepsScore", true);
        } else if (placement != null) {
            write.put("score", Scores.of(placement.band(), placement.time()));
        }
        Request extras = extras(sessionId, before, after).putAll(history);
        return extras.isEmpty() ? write : write.put("extras", extras);
    }

    private static Request extras(byte[] sessionId, Entry before, Entry after) {
        Request write = new Request();
        Countdown head = after.head();
        if (head != null
                && (LanePlace.of(after) != null || head.waitsAs(Countdown.State.RETRYING))
                && !head.isPaused()) {
            write.put("wakeAt", head.claimableAt());
        }
        describeQueue(write, QueuePlace.of(before), QueuePlace.of(after));
        describeIndex(write, IndexMembers.of(before, sessionId), IndexMembers.of(after, sessionId));
        describeAttachments(write, sessionId, Attachments.of(before), Attachments.of(after));
        return write;
    }

    private static void describeQueue(Request write, @Nullable QueuePlace before, @Nullable QueuePlace after) {
        if (before != null && !before.equals(after)) {
            write.put("left", List.of(before.group(), before.time()));
        }
        if (after != null && !after.equals(before)) {
            write.put("entered", List.of(after.group(), after.time()));
        }
    }

    private static void describeIndex(Request write, Set<byte[]> before, Set<byte[]> after) {
        write.putIfAny("unlist", onlyIn(before, after)).putIfAny("list", onlyIn(after, before));
    }

    private static List<byte[]> onlyIn(Set<byte[]> some, Set<byte[]> others) {
        return some.isEmpty()
                ? List.of()
                : some.stream().filter(member -> !others.contains(member)).toList();
    }

    private static void describeAttachments(
            Request write, byte[] sessionId, Map<String, Blob> before, Map<String, Blob> after) {
        List<byte[]> detached = new ArrayList<>(0);
        List<byte[]> attached = new ArrayList<>(0);
        before.forEach((name, blob) -> {
            if (!after.containsKey(name)) {
                detached.add(Attachments.field(sessionId, name));
            }
        });
        after.forEach((name, blob) -> {
            if (!before.containsKey(name)) {
                attached.add(Attachments.field(sessionId, name));
                attached.add(requireNonNull(blob.bytes()));
            }
        });
        write.putIfAny("detach", detached).putIfAny("attach", attached);
    }
}
