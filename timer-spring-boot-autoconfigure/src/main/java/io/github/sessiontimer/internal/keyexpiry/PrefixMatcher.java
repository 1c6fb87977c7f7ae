package io.github.sessiontimer.internal.keyexpiry;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.config.Settings.KeyExpiry;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.model.Command;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Finds the timers and the session that an expired key stands for, and hands them to the {@link ExpiryWriter}. */
final class PrefixMatcher {

    private static final Log log = LogFactory.getLog(KeyExpiries.class);

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Rule(byte[] prefix, Command.Start start, AtomicLong refused) {}

    private final List<Rule> rules;
    private final ExpiryWriter writer;

    PrefixMatcher(List<KeyExpiry> timers, ExpiryWriter writer) {
        this.writer = writer;
        this.rules = timers.stream()
                .map(timer -> new Rule(
                        timer.prefix().getBytes(UTF_8),
                        new Command.Start(timer.timer(), 0, false, false, false, OptionalLong.empty(), null),
                        new AtomicLong()))
                .toList();
    }

    void expired(byte[] key, BeaconSegment segment) {
        for (Rule rule : rules) {
            if (startsWith(key, rule.prefix())) {
                String sessionId = Limits.sessionIdOf(Arrays.copyOfRange(key, rule.prefix().length, key.length));
                if (sessionId != null) {
                    writer.offer(rule.start(), sessionId, segment);
                } else {
                    refuse(rule, key);
                }
            }
        }
    }

    /** Logs only the first such key, the second, the fourth, the eighth and so on. */
    private static void refuse(Rule rule, byte[] key) {
        long count = rule.refused().incrementAndGet();
        if (Long.bitCount(count) == 1) {
            log.warn(("An expired key of %d bytes is no timeout of the timer '%s': what follows its prefix is not 1 to"
                            + " 512 bytes of UTF-8. Such keys so far: %d.")
                    .formatted(key.length, rule.start().timer().name(), count));
        }
    }

    static boolean startsWith(byte[] key, byte[] prefix) {
        return key.length >= prefix.length && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
    }
}
