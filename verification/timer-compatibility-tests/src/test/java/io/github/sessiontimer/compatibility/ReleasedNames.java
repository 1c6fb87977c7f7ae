package io.github.sessiontimer.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import com.fasterxml.jackson.databind.JsonNode;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.Option;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.RedisServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.core.io.ClassPathResource;

/** Holds a build to the lists in src/test/resources/released. It may have more than they name, but not less. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ReleasedNames {

    private final Build build;

    private RedisServer redis;
    private JavaProcess host;
    private String port;

    ReleasedNames(Build build) {
        this.build = build;
    }

    @BeforeAll
    void startAHostThatSetsEveryProperty() throws IOException {
        JavaProcess.Builder jvm = build.jvm(WebHost.class);
        for (List<String> row : rows("properties.txt")) {
            String value = row.get(2).isEmpty() ? row.get(1) : row.get(2);
            if (!value.equals("-")) {
                jvm.arguments("--" + row.get(0) + "=" + value);
            }
        }
        redis = RedisServer.start();
        host = jvm.properties(redis.properties())
                .properties(Map.of(
                        "server.address", "127.0.0.1",
                        "server.port", "0",
                        "management.endpoints.web.exposure.include", "health,sessiontimers",
                        "management.endpoint.health.show-components", "always"))
                .start();
        port = host.awaitLine(WebHost.READY).substring(WebHost.READY.length());
    }

    @AfterAll
    void stop() {
        if (host != null) {
            host.close();
        }
        if (redis != null) {
            redis.close();
        }
    }

    /** The metadata is generated from the initial values of the fields that the starter reads. */
    Map<String, String> defaults() throws IOException {
        Map<String, String> defaults = new HashMap<>();
        JsonNode metadata = Messages.JSON.readTree(build.readResource("META-INF/spring-configuration-metadata.json"));
        for (JsonNode property : metadata.get("properties")) {
            defaults.put(
                    property.get("name").asText(), property.path("defaultValue").asText("none"));
        }
        return defaults;
    }

    @Test
    void everyPropertyHasItsDefault() throws IOException {
        Map<String, String> defaults = defaults();

        assertThat(rows("properties.txt"))
                .filteredOn(row -> !row.get(1).isEmpty())
                .isNotEmpty()
                .allSatisfy(row ->
                        assertThat(defaults.get(row.get(0))).as(row.get(0)).isEqualTo(row.get(1)));
    }

    @Test
    void everyMetricHasItsTypeAndTags() throws IOException {
        List<String> expected = new ArrayList<>();
        for (List<String> row : rows("metrics.txt")) {
            for (String tag : split(row.get(2), " ")) {
                List<String> keyAndValues = split(tag, "=");
                for (String value : split(keyAndValues.get(1), ",")) {
                    expected.add(WebHost.metricLine(row.get(0), row.get(1), keyAndValues.get(0), value));
                }
            }
        }

        assertThat(host.lines())
                .filteredOn(line -> line.startsWith("session.timer."))
                .containsAll(expected);
    }

    @Test
    void everyRouteAnswersWithItsStatusAndFields() throws Exception {
        HttpClient http = HttpClient.newHttpClient();
        Configuration strict = Configuration.defaultConfiguration().addOptions(Option.REQUIRE_PROPERTIES);
        for (List<String> row : rows("routes.txt")) {
            HttpRequest request = HttpRequest.newBuilder(
                            URI.create("http://127.0.0.1:" + port + "/actuator" + row.get(1)))
                    .method(row.get(0), HttpRequest.BodyPublishers.ofString(row.get(2)))
                    .header("Content-Type", "application/json")
                    .timeout(RemoteHost.WAIT_LIMIT)
                    .build();

            HttpResponse<String> answer = http.send(request, HttpResponse.BodyHandlers.ofString());

            String description = request + " " + row.get(2) + " answers " + answer.body();
            assertThat(answer.statusCode()).as(description).isEqualTo(Integer.parseInt(row.get(3)));
            for (String path : row.get(4).isEmpty() ? List.<String>of() : split(row.get(4), " ")) {
                assertThatNoException()
                        .as(description)
                        .isThrownBy(() -> JsonPath.parse(answer.body(), strict).read(path));
            }
        }
    }

    @Test
    void everyAutoConfigurationKeepsItsName() throws IOException {
        String imports =
                build.readResource("META-INF/spring/org.springframework.boot.autoconfigure.AutoConfiguration.imports");

        assertThat(imports.lines())
                .containsAll(rows("auto-configurations.txt").stream()
                        .map(row -> row.get(0))
                        .toList());
    }

    static List<List<String>> rows(String list) throws IOException {
        return new ClassPathResource("released/" + list)
                .getContentAsString(UTF_8)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> split(line, "\\|"))
                .toList();
    }

    private static List<String> split(String text, String separator) {
        return Arrays.stream(text.split(separator, -1)).map(String::strip).toList();
    }
}
