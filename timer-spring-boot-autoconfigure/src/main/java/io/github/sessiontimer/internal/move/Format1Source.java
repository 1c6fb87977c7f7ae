package io.github.sessiontimer.internal.move;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.adoption.AdoptingStore;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.keyexpiry.KeyExpiries;
import io.github.sessiontimer.internal.model.Blob;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.outbox.OutboxMarks;
import io.github.sessiontimer.internal.store.marks.Mark;
import io.github.sessiontimer.internal.store.redis.format.HistoryCodec;
import io.github.sessiontimer.internal.store.redis.format.StoredEntry;
import io.github.sessiontimer.internal.store.search.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads format 1, which docs/storage.md describes at the commit e9ebf81. */
record Format1Source(MoveCalls calls) implements Source {

    private static final Pattern KEY =
            Pattern.compile("(" + TimerDefinition.NAME + "):(?:due|leases|queue|dead|ended|records|payloads|index)");

    private static final Pattern OBSOLETE_FIELD =
            Pattern.compile("|tickets|confirmed|unscanned|.*:(?:mending|mended|runs)");

    /** The stage, the deadline and the ticket come before the session id. */
    private static final Pattern QUEUED = Pattern.compile("(?s)\\S* \\d+ \\d+ (.*)");

    @Override
    public @Nullable Family familyOf(String key) {
        Matcher parts = KEY.matcher(key);
        return parts.matches() ? new Family(parts.group(1), false) : null;
    }

    @Override
    public void beforeWalks(int shard, Family timer) {
        Tables tables = new Tables(timer);
        boolean more = true;
        while (more) {
            more = calls.leaseRun(shard, timer.name() + ":runs", tables.due, tables.leases, tables.records);
        }
    }

    /** The queue is first, as its members are not removed by name. By the turn of the records, only the paused are left. */
    @Override
    public List<Walk> walks(Family timer) {
        Tables tables = new Tables(timer);
        List<Walk> walks = new ArrayList<>();
        walks.add(new Walk(
                tables.queue, Format1Source::queuedId, tables.all, (rows, cargo) -> tables.load(rows, cargo, true)));
        for (Table listed : List.of(tables.due, tables.leases, tables.dead, tables.ended, tables.records)) {
            walks.add(Walk.of(listed, tables.all, (rows, cargo) -> tables.load(rows, cargo, false)));
        }
        walks.add(Walk.dropping(tables.payloads));
        walks.add(Walk.dropping(Table.sortedSet(timer.name() + ":index")));
        return walks;
    }

    @Override
    public Table sweptByPollers(String timer) {
        return Table.sortedSet(timer + ":ended");
    }

    @Override
    public boolean isObsolete(String field) {
        return OBSOLETE_FIELD.matcher(field).matches();
    }

    private static byte[] queuedId(byte[] member) {
        Matcher parts = QUEUED.matcher(new String(member, ISO_8859_1));
        return parts.matches() ? parts.group(1).getBytes(ISO_8859_1) : member;
    }

    /** One timer's keys. */
    private final class Tables {

        final Family timer;
        final Table due;
        final Table leases;
        final Table queue;
        final Table dead;
        final Table ended;
        final Table records;
        final Table payloads;
        final Table successorsPayloads;
        final List<Table> all;

        Tables(Family timer) {
            this.timer = timer;
            due = Table.sortedSet(timer.name() + ":due");
            leases = Table.sortedSet(timer.name() + ":leases");
            queue = Table.sortedSet(timer.name() + ":queue");
            dead = Table.sortedSet(timer.name() + ":dead");
            ended = Table.sortedSet(timer.name() + ":ended");
            records = Table.hash(timer.name() + ":records");
            payloads = Table.hash(timer.name() + ":payloads");
            successorsPayloads = new Table(payloads.key(), false, true);
            all = List.of(records, due, leases, dead, ended, payloads, successorsPayloads);
        }

        int load(List<Row> rows, Cargo cargo, boolean queued) {
            for (Row row : rows) {
                if (row.name().length > 0 && row.name()[0] == Table.ESCAPE) {
                    loadOther(row, cargo);
                    continue;
                }
                Entry entry = row.name().length == 0 ? null : entryOf(row, queued);
                if (entry != null) {
                    cargo.entry(timer, row.name(), entry);
                }
            }
            return rows.size();
        }

        private @Nullable Entry entryOf(Row row, boolean queued) {
            byte[] record = row.in(records);
            if (record != null) {
                try {
                    long leaseEndsAt = time(row, leases).orElse(calls.now());
                    return Format1Record.of(record).toEntry(leaseEndsAt, row.in(payloads), row.in(successorsPayloads));
                } catch (RuntimeException damaged) {
                    return withWhatIsLeft(StoredEntry.deadLetterFor(record, calls.now()), row);
                }
            }
            Entry entry = new Entry();
            Countdown countdown = new Countdown();
            if (row.in(due) != null) {
                countdown.dueAt = time(row, due).orElseThrow();
                entry.current = countdown;
                return entry;
            }
            if (!queued && row.in(leases) == null && row.in(dead) == null) {
                return null;
            }
            countdown.die("The stored record is missing.", calls.now());
            entry.deadLetters.add(countdown);
            return withWhatIsLeft(entry, row);
        }

        private Entry withWhatIsLeft(Entry damaged, Row row) {
            Countdown letter = damaged.deadLetters.get(0);
            letter.dueAt = time(row, due).orElse(calls.now());
            letter.payload = Blob.of(row.in(payloads));
            return damaged;
        }

        private OptionalLong time(Row row, Table table) {
            return row.number(table).stream()
                    .map(time -> Math.min(time, Placement.LATEST))
                    .findAny();
        }

        /** Histories and marks are filed like ended timers, under a word that tells them apart. */
        private void loadOther(Row row, Cargo cargo) {
            String name = new String(row.name(), 1, row.name().length - 1, UTF_8);
            String kind = name.substring(0, name.indexOf(' ') + 1);
            String rest = name.substring(kind.length());
            long endsAt = row.number(ended).orElse(calls.now() + Micros.of(Mark.REMEMBERED));
            long position = row.number(records).orElse(0);
            switch (kind) {
                case "history " -> loadHistory(rest.getBytes(UTF_8), row.in(records), cargo);
                case "outbox " -> cargo.mark(OutboxMarks.LEDGER, rest, row.in(ended) == null ? 0 : 1, endsAt);
                case "adopted " -> cargo.mark(AdoptingStore.LEDGER, timer.name() + " " + rest, position, endsAt);
                case "expired " -> cargo.mark(KeyExpiries.LEDGER, timer.name() + " " + name, position, endsAt);
                default -> {
                    // The relay's turn was a stopped instance's, and what has expired would have been swept.
                    if (!kind.equals("relay ") && endsAt > calls.now()) {
                        cargo.leaveAlone(row.name());
                    }
                }
            }
        }

        private void loadHistory(byte[] sessionId, byte @Nullable [] stored, Cargo cargo) {
            Format1History history = stored == null ? null : Format1History.of(stored);
            if (history != null && !history.notes().isEmpty()) {
                cargo.history(timer, sessionId, HistoryCodec.encode(history.keep(), history.notes()), history.endsAt());
            }
        }
    }
}
