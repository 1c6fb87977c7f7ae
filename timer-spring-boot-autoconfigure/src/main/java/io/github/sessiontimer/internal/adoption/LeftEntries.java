package io.github.sessiontimer.internal.adoption;

import io.github.sessiontimer.internal.adoption.OldSet.Entry;
import io.github.sessiontimer.internal.config.Settings.Adoption;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Logs each entry that cannot be adopted once, and no more than a screenful for one cause. */
final class LeftEntries {

    private static final Log log = LogFactory.getLog(AdoptingStore.class);

    private static final int MAX_PER_FLAW = 20;
    private static final int MAX_BYTES_SHOWN = 100;

    private final Adoption adoption;
    private final Map<Flaw, Set<String>> reported = new EnumMap<>(Flaw.class);

    LeftEntries(Adoption adoption) {
        this.adoption = adoption;
    }

    synchronized void report(Entry entry, Flaw flaw) {
        Set<String> members = reported.computeIfAbsent(flaw, first -> new HashSet<>());
        if (members.size() == MAX_PER_FLAW) {
            return;
        }
        String member = printable(entry.member());
        if (members.add(member)) {
            log.warn("The timer '%s' leaves the entry '%s' (score %s) in '%s' and will not fire it, as %s.%s"
                    .formatted(
                            adoption.timer().name(),
                            member,
                            entry.score(),
                            adoption.key(),
                            flaw.cause,
                            members.size() == MAX_PER_FLAW ? " No more entries are logged for this cause." : ""));
        }
    }

    /** Escapes bytes as redis-cli reads them, so that none can break a line of the log. */
    private static String printable(byte[] member) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < Math.min(member.length, MAX_BYTES_SHOWN); i++) {
            byte b = member[i];
            text.append(b >= ' ' && b <= '~' && b != '\\' ? Character.toString(b) : "\\x%02x".formatted(b));
        }
        return member.length > MAX_BYTES_SHOWN ? text + "..." : text.toString();
    }
}
