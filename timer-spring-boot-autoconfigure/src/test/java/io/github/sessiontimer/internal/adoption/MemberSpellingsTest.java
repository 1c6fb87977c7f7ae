package io.github.sessiontimer.internal.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemberSpellingsTest {

    @Test
    void anIdIsQuotedAsJacksonDoesAndEitherSpellingReadsBack() throws Exception {
        ObjectMapper jackson = new ObjectMapper();
        int[] alphabet = "\"\"\\/u0aé😀 \n\t\b\u001f".codePoints().toArray();
        Random random = new Random(5);
        for (int i = 0; i < 2000; i++) {
            int[] points = random.ints(1 + random.nextInt(6), 0, alphabet.length)
                    .map(index -> alphabet[index])
                    .toArray();
            String id = new String(points, 0, points.length);

            assertThat(MemberSpellings.quoted(id)).isEqualTo(jackson.writeValueAsString(id));
            assertThat(MemberSpellings.sessionIdOf(MemberSpellings.quoted(id).getBytes(UTF_8)))
                    .isEqualTo(id);
            if (!MemberSpellings.plain(id).isEmpty()) {
                assertThat(MemberSpellings.sessionIdOf(MemberSpellings.plain(id).getBytes(UTF_8)))
                        .isEqualTo(id);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\"\"", "\"a\\\"", "\"\\x\"", "\"\\u12\"", "\"\\ud83d\"", "\"a\"\""})
    void aMemberThatSpellsNoIdIsNotGuessedAt(String member) {
        assertThat(MemberSpellings.sessionIdOf(member.getBytes(UTF_8))).isNull();
    }
}
