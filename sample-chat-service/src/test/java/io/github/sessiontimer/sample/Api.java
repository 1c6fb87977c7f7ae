package io.github.sessiontimer.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.client.RestTestClient;
import org.springframework.test.web.servlet.client.RestTestClient.ResponseSpec;

/** The REST API of one running instance, over real HTTP. */
public final class Api {

    private final RestTestClient http;

    public Api(int port) {
        http = RestTestClient.bindToServer().baseUrl("http://127.0.0.1:" + port).build();
    }

    public ResponseSpec get(String path, Object... variables) {
        return http.get().uri(path, variables).exchange();
    }

    public ResponseSpec chat(String id) {
        return get("/api/sessions/{id}", id);
    }

    public ResponseSpec post(String id, String from, String text) {
        return post(id, Map.of("from", from, "text", text));
    }

    public ResponseSpec post(String id, Object body) {
        return postJson(body, "/api/sessions/{id}/messages", id);
    }

    public ResponseSpec postJson(Object body, String path, Object... variables) {
        return http.post()
                .uri(path, variables)
                .contentType(MediaType.APPLICATION_JSON)
                .body(body)
                .exchange();
    }

    public ResponseSpec hold(String id) {
        return http.put().uri("/api/sessions/{id}/hold", id).exchange();
    }

    public ResponseSpec prioritize(String id, String priority) {
        return http.put()
                .uri("/api/sessions/{id}/priority/{priority}", id, priority)
                .exchange();
    }

    public ResponseSpec resume(String id) {
        return http.delete().uri("/api/sessions/{id}/hold", id).exchange();
    }

    public static void assertJson(ResponseSpec response, String expected) {
        response.expectStatus().isOk().expectBody().json(expected);
    }

    public static void assertProblem(ResponseSpec response, int status, String detail) {
        response.expectStatus()
                .isEqualTo(status)
                .expectHeader()
                .contentTypeCompatibleWith(MediaType.APPLICATION_PROBLEM_JSON)
                .expectBody()
                .jsonPath("$.detail")
                .value(String.class, actual -> assertThat(actual).contains(detail));
    }
}
