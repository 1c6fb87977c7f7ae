package io.github.sessiontimer.benchmarks.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceTest {

    private static final String HEADER = "second,session,sequence,role\n";
    private static final List<TraceMessage> MESSAGES = List.of(
            new TraceMessage(Duration.ZERO, "café", 1, true),
            new TraceMessage(Duration.ofMillis(1500), "café", 2, false));

    @ParameterizedTest
    @ValueSource(
            strings = {
                HEADER + "0,café,1,agent\n1.5,café,2,customer",
                "\uFEFFsecond,session,sequence,role\r\n0,café,1,agent\r\n1.5,café,2,customer\r\n",
                HEADER + "0E+00,café,1,agent\n1.5E+00,café,2,customer",
                "sep=;\nsecond;session;sequence;role\n0;café;1;agent\n1,5;café;2;customer\n",
                "Role\tNote\tSession\tSecond\tSequence\nAgent\t\tcafé\t0\t1\nCUSTOMER\thi\tcafé\t1.50\t2.0\n",
                "Chats of \"May\n\n" + HEADER + "\n0, café ,1,agent,,\n,,,\n\"1.5\",\"café\",\"2\",\"customer\"\n\n"
            })
    void theWayAFileWasSavedDoesNotChangeItsMessages(String csv) {
        assertThat(parse(csv).messages()).isEqualTo(MESSAGES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
    void aFileThatIsNotUtf8IsRefusedWithTheWayOut(String charset, @TempDir Path directory) throws IOException {
        Path file =
                Files.writeString(directory.resolve("trace.csv"), HEADER + "0,café,1,agent", Charset.forName(charset));

        assertThatExceptionOfType(TraceException.class)
                .isThrownBy(() -> Trace.read(file))
                .withMessage("it is not UTF-8 text. Save it as \"CSV UTF-8\".");
    }

    @Test
    void sessionsAreMergedByTimeAndKeepTheirOwnOrder() {
        Trace trace = parse(HEADER + "5,a,1,agent\n5,a,2,customer\n0,b,1,agent\n9,b,2,agent");

        assertThat(trace.messages())
                .extracting(message -> message.session() + message.sequence())
                .containsExactly("b1", "a1", "a2", "b2");
    }

    @Test
    void threeDecimalsAreAFractionWhereAnotherRowShowsIt() {
        assertThat(parse(HEADER + "0.125,a,1,agent\n1.234,a,2,agent").end()).isEqualTo(Duration.ofMillis(1234));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            9,a,2,bot          | line 4: role 'bot' is unknown
            9,a,2              | line 4: role '' is unknown
            9,,2,agent         | line 4: session '' is not an id
            9,a,two,agent      | line 4: sequence 'two' is not a whole number
            9,a,1,agent        | line 4: sequence '1' is not above
            4,a,2,agent        | line 4: second '4' is before
            -9,a,2,agent       | line 4: second '-9' is not a number
            0:09,a,2,agent     | line 4: second '0:09' is not a number
            1.234,a,2,agent    | line 4: second '1.234' could be thousands
            9,5,a,2,agent      | line 4 has more cells
            9,"a,2,agent       | line 4 is not CSV
            """)
    void aBadRowIsNamedByItsLineAndValue(String row, String message) {
        assertThatExceptionOfType(TraceException.class)
                .isThrownBy(() -> parse(HEADER + "5,a,1,agent\n\n" + row))
                .withMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                   | no header
            0,a,1,agent                          | no header
            second,session,role                  | the header lacks sequence.
            second,session,sequence,role         | no messages
            second,session,sequence,role,session | two columns 'session'
            """)
    void aFileWithoutOneGoodHeaderAndSomeRowsIsRefused(String csv, String message) {
        assertThatExceptionOfType(TraceException.class)
                .isThrownBy(() -> parse(csv))
                .withMessageContaining(message);
    }

    private static Trace parse(String csv) {
        return Trace.parse(csv);
    }
}
