package io.github.sessiontimer.sample.web;

import static io.github.sessiontimer.sample.Api.assertJson;
import static io.github.sessiontimer.sample.Api.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.sample.Api;
import io.github.sessiontimer.sample.OnVirtualTime;
import io.github.sessiontimer.testing.RedisExtension;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class ChatApiTest extends OnVirtualTime {

    private final Api api;

    ChatApiTest(@LocalServerPort int port) {
        api = new Api(port);
    }

    @Test
    void aChatGoesFromOpenToWarnedToClosed() {
        assertJson(api.post(id, "agent", "Hello"), """
                {"state": "open", "onHold": false, "slowAgent": false,
                 "timers": {"customer-idle": {"state": "pending", "stage": "warn", "remainingMillis": 10000}},
                 "messages": [{"number": 1, "from": "agent", "text": "Hello", "instance": "chat-1"}]}""");

        advanceSeconds(13);
        assertJson(api.chat(id), """
                {"state": "warned", "timers": {"customer-idle": {"stage": "close", "remainingMillis": 7000}}}""");

        advanceSeconds(7);
        assertJson(api.chat(id), """
                {"state": "closed", "messages": [{"number": 1}, {"number": 2}, {"number": 3, "from": "system"}]}""");
    }

    @Test
    void holdAndResumeCanBeRepeated() {
        api.post(id, "customer", "Hello");

        api.hold(id);
        assertJson(api.hold(id), "{\"onHold\": true, \"timers\": {\"agent-reply\": {\"state\": \"paused\"}}}");
        api.resume(id);
        assertJson(api.resume(id), "{\"onHold\": false, \"timers\": {\"agent-reply\": {\"state\": \"pending\"}}}");
    }

    @Test
    void aClosedChatCannotBePutOnHold() {
        api.post(id, "agent", "Hello");
        advanceSeconds(20);

        assertProblem(api.hold(id), 409, "closed chat");
    }

    @Test
    void aReplyInOfficeHoursShowsItsDeadlineAndMovesWithThePriority() {
        advanceTo("2027-03-28T23:00");

        assertJson(api.post(id, Map.of("from", "customer", "text", "Hello", "tenant", "globex")), """
                {"tenant": "globex", "priority": "normal", "timers": {"agent-reply":
                 {"remainingMillis": 14400000, "office": {"open": false, "dueAt": "2027-03-29T11:00:00Z"}}}}""");
        assertJson(api.prioritize(id, "urgent"), """
                {"priority": "urgent", "timers": {"agent-reply": {"office": {"dueAt": "2027-03-29T08:00:00Z"}}}}""");
    }

    @Test
    void anUnknownTenantOrPriorityIsRefusedAndSoIsAPriorityForAClosedChat() {
        assertProblem(api.post(id, Map.of("from", "agent", "text", "Hi", "tenant", "x")), 400, "[acme, globex]");
        assertProblem(api.prioritize(id, "urgent"), 404, "No chat");

        api.post(id, "agent", "Hello");
        assertProblem(api.prioritize(id, "high"), 400, "normal or urgent");
        advanceSeconds(20);
        assertProblem(api.prioritize(id, "urgent"), 409, "closed chat");
    }

    @Test
    void anUnknownChatIsNotFound() {
        assertProblem(api.hold(id), 404, "No chat");
        assertProblem(api.resume(id), 404, "No chat");
        assertProblem(api.chat(id), 404, "No chat");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                | must be JSON
            null                              | must be JSON
            []                                | must be JSON
            {"from": "agent", "text":         | must be JSON
            {"from": "agent", "text": {}}     | must be JSON
            {"text": "Hi"}                    | 'from' must
            {"from": 0, "text": "Hi"}         | 'from' must
            {"from": "robot", "text": "Hi"}   | 'from' must
            {"from": "system", "text": "Hi"}  | 'from' must
            {"from": "agent"}                 | 'text' must
            {"from": "agent", "text": ""}     | 'text' must
            {"from": "agent", "text": "  "}   | 'text' must
            """)
    void aBadMessageIsRefusedAndOpensNoChat(String body, String detail) {
        assertProblem(api.post(id, body), 400, detail);
        api.chat(id).expectStatus().isNotFound();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\u00A0", "\u202F\u2007", "\u200B", "\uFEFF", "\u3000\t\n", "\u3164", "\u2800"})
    void textThatShowsNothingIsRefused(String text) {
        assertProblem(api.post(id, "agent", text), 400, "not all of them blank");
    }

    @Test
    void aMessageWithAKeyIsStoredOnce() {
        var message = Map.of("from", "agent", "text", "Hello", "key", "k".repeat(64));
        api.post(id, message);

        assertJson(api.post(id, message), "{\"messages\": [{\"number\": 1}]}");
        assertProblem(api.post(id, Map.of("from", "agent", "text", "Hello", "key", "k".repeat(65))), 400, "'key' must");
        assertProblem(api.post(id, Map.of("from", "agent", "text", "Hello", "key", "")), 400, "'key' must");
    }

    @Test
    void textMayHave4000Characters() {
        api.post(id, "agent", "😀".repeat(4000)).expectStatus().isOk();
        assertProblem(api.post(id, "agent", "x".repeat(4001)), 400, "1 to 4000 characters");
        assertProblem(api.post(id, "agent", "x".repeat(200_000)), 400, "at most 64 KiB");
    }

    @Test
    void aChatMayBeLargerThanARequest() {
        for (int i = 0; i < 20; i++) {
            api.post(id, "agent", "x".repeat(4000)).expectStatus().isOk();
        }

        api.chat(id).expectBody().jsonPath("$.messages.length()").isEqualTo(20);
    }

    @Test
    void anIdMayHave512Bytes() {
        String longest = "é".repeat(256);

        api.post(longest, "agent", "Hello").expectStatus().isOk();
        assertProblem(api.post(longest + "x", "agent", "Hello"), 400, "512 bytes");
        assertProblem(api.chat(longest + "x"), 400, "512 bytes");
        assertThat(RedisExtension.shared().admin().get("chat:" + longest + "x")).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"客户 1", "{tag}:*", "a/b\\c", "50%;x=1?#", "<b>.json"})
    void anIdIsKeptExactly(String oddId) {
        api.post(oddId, "agent", "Hello").expectBody().jsonPath("$.id").isEqualTo(oddId);

        advanceSeconds(20);

        assertJson(api.chat(oddId), "{\"state\": \"closed\"}");
    }
}
