package io.github.sessiontimer.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.jsontype.impl.LaissezFaireSubTypeValidator;
import io.github.sessiontimer.SessionTimerException;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.test.context.FilteredClassLoader;
import tools.jackson.databind.DefaultTyping;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.BasicPolymorphicTypeValidator;

class PayloadsTest {

    private static final String JACKSON_2 = "com.fasterxml.jackson.databind";
    private static final String JACKSON_3 = "tools.jackson";
    private static final Order ORDER = new Order("订单 1", new ArrayList<>(List.of("tea")));

    record Order(String orderId, List<String> items) {}

    private final DefaultListableBeanFactory beans = new DefaultListableBeanFactory();

    private Payloads without(String... packages) {
        return new Payloads(beans, new FilteredClassLoader(packages));
    }

    @Test
    void textAndBytesAreStoredAsTheyAreEvenWithoutJackson() {
        Payloads payloads = without(JACKSON_2, JACKSON_3);
        assertThat(payloads.encode("\"会\" 😀")).isEqualTo("\"会\" 😀".getBytes(UTF_8));
        assertThat(payloads.decode(payloads.encode(""), String.class)).isEmpty();

        byte[] reused = {0, -1};
        byte[] stored = payloads.encode(reused);
        reused[0] = 9;
        assertThat(payloads.decode(stored, byte[].class)).containsExactly(0, -1);
    }

    @Test
    void anObjectWithoutJacksonIsRefusedWithTheWayOut() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> without(JACKSON_2, JACKSON_3).encode(ORDER))
                .withMessageContainingAll("Order", "spring-boot-starter-json");
    }

    @ParameterizedTest
    @ValueSource(strings = {JACKSON_2, JACKSON_3})
    void eitherJacksonWorksWithoutABeanAndToleratesNewFields(String missing) {
        Payloads payloads = without(missing);
        assertThat(payloads.encode(ORDER)).asString(UTF_8).isEqualTo("{\"orderId\":\"订单 1\",\"items\":[\"tea\"]}");
        byte[] newer = "{\"orderId\":\"订单 1\",\"items\":[\"tea\"],\"note\":1}".getBytes(UTF_8);
        assertThat(payloads.decode(newer, Order.class)).isEqualTo(ORDER);
        assertThatExceptionOfType(SessionTimerException.class)
                .isThrownBy(() -> payloads.decode("not json".getBytes(UTF_8), Order.class))
                .withMessageContainingAll("Order", "Unrecognized token");
    }

    record Visit(ZonedDateTime begins, OffsetDateTime booked, Map<ZonedDateTime, String> agenda) {}

    @ParameterizedTest
    @ValueSource(strings = {JACKSON_2, JACKSON_3})
    void theDefaultMapperKeepsZonesAndOffsets(String missing) {
        Payloads payloads = without(missing);
        // The second 02:30 of the night in which the clocks go back.
        ZonedDateTime begins = ZonedDateTime.parse("2027-10-31T02:30+01:00[Europe/Berlin]");
        Visit visit = new Visit(begins, OffsetDateTime.parse("2027-03-01T09:00+05:30"), Map.of(begins, "tea"));
        assertThat(payloads.decode(payloads.encode(visit), Visit.class)).isEqualTo(visit);
    }

    @Test
    void theApplicationsJackson2IsUsedButWritesNoClassNames() {
        beans.registerSingleton(
                "mapper",
                new ObjectMapper()
                        .setPropertyNamingStrategy(com.fasterxml.jackson.databind.PropertyNamingStrategies.SNAKE_CASE)
                        .activateDefaultTyping(
                                LaissezFaireSubTypeValidator.instance, ObjectMapper.DefaultTyping.NON_FINAL));
        assertSnakeCaseWithoutClassNames();
    }

    @Test
    void theApplicationsJackson3IsUsedButWritesNoClassNames() {
        beans.registerSingleton(
                "mapper",
                JsonMapper.builder()
                        .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                        .activateDefaultTyping(
                                BasicPolymorphicTypeValidator.builder()
                                        .allowIfBaseType(List.class)
                                        .build(),
                                DefaultTyping.NON_FINAL)
                        .build());
        assertSnakeCaseWithoutClassNames();
    }

    private void assertSnakeCaseWithoutClassNames() {
        assertThat(without().encode(ORDER)).asString(UTF_8).isEqualTo("{\"order_id\":\"订单 1\",\"items\":[\"tea\"]}");
    }

    @Test
    void theLimitCountsBytesAndBrokenTextIsNotMended() {
        Payloads payloads = without();
        assertThat(payloads.encode("é".repeat(131_072))).hasSize(262_144);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> payloads.encode("é".repeat(131_073)))
                .withMessageContaining("256 KiB");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> payloads.encode(List.of("a".repeat(262_144))))
                .withMessageContaining("256 KiB");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> payloads.encode("\uD83D"))
                .withMessageContaining("surrogate");
        assertThatExceptionOfType(SessionTimerException.class)
                .isThrownBy(() -> payloads.decode(new byte[] {-1}, String.class))
                .withMessageContaining("not UTF-8");
    }
}
