package io.github.sessiontimer.internal.store.redis.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Lua script, joined from its files. */
public final class Script {

    public static final Script PREPARE = new Script("prepare");
    public static final Script WRITE = new Script("prelude", "batch", "run", "record", "write");
    public static final Script POLL = new Script("prelude", "run", "record", "settle", "claim");
    public static final Script RENEW = new Script("prelude", "run", "record", "renew");
    public static final Script COUNT = new Script("prelude", "run", "record", "count");
    public static final Script DEAD_LETTERS = new Script("prelude", "run", "record", "dead-letters");
    public static final Script SUSPEND = new Script("prelude", "suspend");

    private final String source;
    private final String digest;

    Script(String... files) {
        this(
                Script.class,
                Stream.of(files)
                        .map(file -> "/io/github/sessiontimer/internal/store/redis/" + file)
                        .toArray(String[]::new));
    }

    /** Reads the files from the package of this class. */
    public Script(Class<?> owner, String... files) {
        this.source = Stream.of(files).map(file -> read(owner, file)).collect(Collectors.joining("\n"));
        this.digest = Base16.digest(source.getBytes(UTF_8));
    }

    String source() {
        return source;
    }

    String digest() {
        return digest;
    }

    private static String read(Class<?> owner, String file) {
        try (InputStream in = owner.getResourceAsStream(file + ".lua")) {
            return new String(
                    Objects.requireNonNull(in, file + ".lua is missing").readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
