package io.github.sessiontimer.benchmarks.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.benchmarks.soak.check.Finding;
import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.core.io.ClassPathResource;

/** A bug for the checker to catch: a patched copy of one of the library's scripts, put ahead of it on the classpath. */
enum PlantedBug {
    LEASE(
            "Leases that ran out are not taken back",
            Finding.LOST,
            "claim.lua",
            "if e.state == 'firing' then",
            "if e.state == 'firing' then return redis.call('ZREM', key, member) elseif false then"),
    RENEWAL(
            "The lease of a first attempt is not extended",
            Finding.UNEXPLAINED_REPEAT,
            "renew.lua",
            "redis.call('ZADD', t.leases, leaseEnds, id)",
            "if e.attempt > 1 then redis.call('ZADD', t.leases, leaseEnds, id) end"),
    TOKEN(
            "An acknowledgement's token is not checked",
            Finding.LOST,
            "settle.lua",
            "if e.token == s.token then",
            "if e.token == s.token or s.op == 'finish' then"),
    STOP(
            "A stop answers `STOPPED` while the handler runs",
            Finding.AFTER_STOP,
            "write.lua",
            "e.state == 'firing' and FIRING or STOPPED",
            "STOPPED"),
    RECORD(
            "The script for plain calls overlooks a record",
            Finding.AFTER_STOP,
            "plain.lua",
            "if records[i] ~= false then",
            "if false then"),
    RUN(
            "A stop overlooks that its timer has been claimed in a run",
            Finding.AFTER_STOP,
            "batch.lua",
            "if claimed > 0 then",
            "if false then"),
    DEADLINE(
            "Timers are claimed 20 ms ahead",
            Finding.EARLY,
            "claim.lua",
            "redis.call('ZCOUNT', t.due, '-inf', digits(now))",
            "redis.call('ZCOUNT', t.due, '-inf', digits(now + 20000))");

    private static final String SCRIPTS = "io/github/sessiontimer/internal/store/redis/";

    final String label;
    final Finding expected;
    private final String script;
    private final String original;
    private final String replacement;

    PlantedBug(String label, Finding expected, String script, String original, String replacement) {
        this.label = label;
        this.expected = expected;
        this.script = script;
        this.original = original;
        this.replacement = replacement;
    }

    /** The faults without which the bug does not show. */
    List<Kind> faults() {
        return this == LEASE ? List.of(Kind.KILL) : List.of();
    }

    /** Writes the patched script under this classpath root, and returns its path. */
    Path writeTo(Path root) throws IOException {
        Path copy = root.resolve(SCRIPTS + script);
        Files.createDirectories(copy.getParent());
        return Files.writeString(copy, patch(new ClassPathResource(SCRIPTS + script).getContentAsString(UTF_8)));
    }

    String patch(String source) {
        int at = source.indexOf(original);
        if (at < 0 || at != source.lastIndexOf(original)) {
            throw new IllegalStateException(
                    "PlantedBug.%s no longer applies: %s must hold \"%s\" exactly once. Update the patch."
                            .formatted(name(), script, original));
        }
        return source.replace(original, replacement);
    }
}
