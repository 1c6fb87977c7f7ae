package io.github.sessiontimer.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.config.SettingsReader;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.env.MockEnvironment;

/** Runs the examples of docs/calendars.md. */
class CalendarsPageTest {

    private static final Page PAGE = Page.at("docs/calendars.md");

    @Test
    void everyKeyOfTheFirstExampleTakesEffect() {
        MockEnvironment environment = new MockEnvironment();
        PAGE.blocks("yaml").get(0).addTo(environment);

        BusinessHours munich = SettingsReader.read(environment).businessHours().get("munich");

        assertThat(munich.closedDates(LocalDate.of(2027, 5, 20), LocalDate.of(2027, 8, 2)))
                .map(LocalDate::toString)
                .containsExactly("2027-05-27", "2027-06-15", "2027-08-02");
        assertThat(munich.plus(Instant.parse("2027-12-24T09:00:00Z"), Duration.ofHours(4)))
                .isEqualTo("2027-12-27T09:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"open", "closed", "special"})
    void theFormsInTheTableAreReadOrRefused(String key) {
        String text = PAGE.text();
        String[] cells = text.substring(text.lastIndexOf("| `" + key + "` |")).split("\\|", 5);

        assertThat(formsIn(cells[2]))
                .isNotEmpty()
                .allSatisfy(form -> assertThatNoException().isThrownBy(() -> read(key, form)));
        assertThat(formsIn(cells[3]))
                .isNotEmpty()
                .allSatisfy(form -> assertThatIllegalArgumentException().isThrownBy(() -> read(key, form)));
    }

    private static List<String> formsIn(String cell) {
        return Pattern.compile("`([^`]+)`")
                .matcher(cell)
                .results()
                .map(form -> form.group(1))
                .toList();
    }

    private static void read(String key, String form) {
        BusinessHours.Builder builder = BusinessHours.in(ZoneOffset.UTC).holidays("FR");
        switch (key) {
            case "open" -> builder.open(form);
            case "closed" -> builder.open("24/7").closed(form);
            default -> builder.open("24/7").special(form);
        }
        builder.build();
    }
}
