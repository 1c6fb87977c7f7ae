package io.github.sessiontimer.internal.adoption;

import io.github.sessiontimer.internal.adoption.OldSet.Member;
import io.github.sessiontimer.internal.config.Settings.Adoption;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Logs each entry that cannot be adopted once, and at most 20 entries for each reason. */
final class SkippedEntryLog {

    private static final Log log = LogFactory.getLog(AdoptingStore.class);

    private static final int MAX_PER_REASON = 20;
    private static final int MAX_BYTES_SHOWN = 100;

    private final Adoption adoption;
    private final Map<SkipReason, Set<String>> reported = new EnumMap<>(SkipReason.class);

    SkippedEntryLog(Adoption adoption) {
        this.adoption = adoption;
    }

    synchronized void report(Member entry, SkipReason skipReason) {
        Set<String> members = reported.computeIfAbsent(skipReason, first -> new HashSet<>());
        if (members.size() == MAX_PER_REASON) {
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
                            skipReason.cause,
                            members.size() == MAX_PER_REASON ? " No more entries are logged for this cause." : ""));
        }
    }

    /** Escapes bytes in the notation that redis-cli accepts, so that none can break a line of the log. */
    private static String printable(byte[] member) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < Math.min(member.length, MAX_BYTES_SHOWN); i++) {
            byte b = member[i];
            text.append(b >= ' ' && b <= '~' && b != '\\' ? Character.toString(b) : "\\x%02x".formatted(b));
        }
        return member.length > MAX_BYTES_SHOWN ? text + "..." : text.toString();
    }
}
