package io.github.sessiontimer.internal.tracing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredTraceTest {

    private static StoredTrace trace(Map<String, String> headers) {
        return new StoredTrace("a".repeat(32), "b".repeat(16), true, headers);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "two\nlines", "back\\nslash\\", "$1 Müller 😀\r"})
    void anyValueComesBack(String value) {
        StoredTrace trace = trace(Map.of("tenant", value));
        assertThat(StoredTrace.decode(trace.encode())).contains(trace);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "nonsense", "aaaaaaaaaaaaaaaa bbbbbbbbbbbbbbbb 1\nname"})
    void aDamagedTextIsNoTrace(String text) {
        assertThat(StoredTrace.decode(text)).isEmpty();
    }

    @Test
    void theLongestHeaderGoesAtOneByteOverTheLimit() {
        String fits = "é".repeat(990) + "x".repeat(4);
        StoredTrace full = trace(Map.of("small", "1", "big", fits));
        assertThat(full.withinLimit().encode().getBytes(UTF_8)).hasSize(2048);
        assertThat(trace(Map.of("small", "1", "big", fits + "x")).withinLimit()).isEqualTo(trace(Map.of("small", "1")));
    }
}
