package io.github.sessiontimer.sample.chat;

import static io.github.sessiontimer.sample.chat.Chat.State.CLOSED;
import static io.github.sessiontimer.sample.chat.Chat.State.OPEN;
import static io.github.sessiontimer.sample.chat.Chat.State.WARNED;
import static io.github.sessiontimer.sample.chat.Message.Sender.AGENT;
import static io.github.sessiontimer.sample.chat.Message.Sender.CUSTOMER;
import static io.github.sessiontimer.sample.chat.Message.Sender.SYSTEM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doAnswer;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.sample.OnVirtualTime;
import io.github.sessiontimer.testing.RedisExtension;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;

@SpringBootTest(webEnvironment = WebEnvironment.NONE)
class ChatServiceTest extends OnVirtualTime {

    @Autowired
    ChatService chats;

    @Autowired
    SessionTimerService timers;

    @MockitoSpyBean
    ChatRepository repository;

    @Test
    void aSilentCustomerIsWarnedAfterTenSecondsAndTheChatClosesTenLater() {
        chats.post(id, AGENT, "Anything else?");

        time.advance(Duration.ofMillis(9_999));
        assertThat(chat().state()).isEqualTo(OPEN);
        time.advance(Duration.ofMillis(1));
        assertThat(chat().state()).isEqualTo(WARNED);
        time.advance(Duration.ofMillis(9_999));
        assertThat(chat().state()).isEqualTo(WARNED);
        time.advance(Duration.ofMillis(1));
        assertThat(chat().state()).isEqualTo(CLOSED);

        assertThat(chat().messages()).extracting(Message::from).containsExactly(AGENT, AGENT, SYSTEM);
        assertThat(chats.timersOf(id)).isEmpty();
    }

    @Test
    void moreMessagesFromTheAgentPutOffNeitherTheWarningNorTheClose() {
        chats.post(id, AGENT, "Anything else?");
        advanceSeconds(6);
        chats.post(id, AGENT, "Hello?");
        advanceSeconds(10);
        assertThat(chats.post(id, AGENT, "Last call").state()).isEqualTo(WARNED);

        advanceSeconds(4);

        assertThat(chat().state()).isEqualTo(CLOSED);
    }

    @Test
    void anAnswerAfterTheWarningKeepsTheChatOpen() {
        chats.post(id, AGENT, "Anything else?");
        advanceSeconds(19);

        chats.post(id, CUSTOMER, "Yes");
        advanceSeconds(60);

        assertThat(chat().state()).isEqualTo(OPEN);
    }

    @Test
    void anAnswerThatArrivesDuringTheCloseHandlerKeepsTheChatOpen() {
        chats.post(id, AGENT, "Anything else?");
        advanceSeconds(10);
        justBeforeTheNextWrite(() -> chats.post(id, CUSTOMER, "Wait!"));

        advanceSeconds(10);

        assertThat(chat().state()).isEqualTo(OPEN);
        assertThat(chat().lastMessage().text()).isEqualTo("Wait!");
    }

    @Test
    void anAnswerThatArrivesDuringTheWarnHandlerGetsNoWarning() {
        chats.post(id, AGENT, "Anything else?");
        justBeforeTheNextWrite(() -> chats.post(id, CUSTOMER, "Wait!"));

        advanceSeconds(20);

        assertThat(chat().state()).isEqualTo(OPEN);
        assertThat(chat().messages()).extracting(Message::from).containsExactly(AGENT, CUSTOMER);
    }

    @Test
    void anAnswerWhoseInstanceDiedBeforeItStoppedTheTimerKeepsTheChatOpen() {
        chats.post(id, AGENT, "Anything else?");
        repository.update(id, chat -> chat.post(CUSTOMER, "Yes", "chat-2"));

        advanceSeconds(60);

        assertThat(chat().state()).isEqualTo(OPEN);
    }

    @Test
    void aRepeatStartsTheTimerOfAMessageWhoseInstanceDiedAfterStoringIt() {
        repository.update(id, chat -> chat.post(AGENT, "Anything else?", "chat-2", "key"));

        chats.post(id, AGENT, "Anything else?", "key");
        advanceSeconds(20);

        assertThat(chat().messages()).extracting(Message::from).containsExactly(AGENT, AGENT, SYSTEM);
    }

    @Test
    void aRepeatAfterTheCloseOpensNothingAndStartsNoTimer() {
        chats.post(id, AGENT, "Anything else?", "key");
        advanceSeconds(20);

        assertThat(chats.post(id, AGENT, "Anything else?", "key").state()).isEqualTo(CLOSED);
        assertThat(chats.timersOf(id)).isEmpty();
    }

    @Test
    void aHandlerThatFailsAfterItsWriteDoesNotWarnTwice() {
        chats.post(id, AGENT, "Anything else?");
        justAfterTheNextWrite(() -> {
            throw new QueryTimeoutException("The reply was lost");
        });

        advanceSeconds(60);

        assertThat(chat().messages()).extracting(Message::from).containsExactly(AGENT, AGENT, SYSTEM);
    }

    @Test
    void aCloseThatFailsAfterItsWriteStillStopsEveryTimer() {
        chats.post(id, AGENT, "Anything else?");
        timers.timer("agent-reply").start(id, Duration.ofHours(1));
        advanceSeconds(10);
        justAfterTheNextWrite(() -> {
            throw new QueryTimeoutException("The reply was lost");
        });

        advanceSeconds(60);

        assertThat(chat().messages()).extracting(Message::from).containsExactly(AGENT, AGENT, SYSTEM);
        assertThat(chats.timersOf(id)).isEmpty();
    }

    @Test
    void aMessageThatReopensTheChatDuringTheCloseHandlerKeepsItsTimer() {
        chats.post(id, AGENT, "Anything else?");
        advanceSeconds(10);
        justAfterTheNextWrite(() -> chats.post(id, CUSTOMER, "Wait!"));

        advanceSeconds(10);

        assertThat(chat().messages()).extracting(Message::from).containsExactly(AGENT, AGENT, SYSTEM, CUSTOMER);
        assertThat(chats.timersOf(id)).containsOnlyKeys("agent-reply");
    }

    @Test
    void aSlowAgentIsFlaggedUntilTheReply() {
        chats.post(id, CUSTOMER, "Where is my order?");
        advanceSeconds(9);
        assertThat(chat().slowAgent()).isFalse();

        advanceSeconds(1);
        assertThat(chat().slowAgent()).isTrue();

        assertThat(chats.post(id, CUSTOMER, "Hello?").slowAgent()).isTrue();
        assertThat(chats.post(id, AGENT, "On its way").slowAgent()).isFalse();
    }

    @Test
    void aHoldKeepsTheTimeThatWasLeft() {
        chats.post(id, AGENT, "One moment");
        advanceSeconds(7);
        chats.hold(id, true);
        advanceSeconds(3600);

        chats.hold(id, false);

        advanceSeconds(2);
        assertThat(chat().state()).isEqualTo(OPEN);
        advanceSeconds(1);
        assertThat(chat().state()).isEqualTo(WARNED);
    }

    @Test
    void aTimerStartedDuringAHoldWaitsForItsEnd() {
        chats.post(id, AGENT, "One moment");
        chats.hold(id, true);
        chats.post(id, CUSTOMER, "Sure");
        advanceSeconds(3600);

        chats.hold(id, false);

        advanceSeconds(9);
        assertThat(chat().slowAgent()).isFalse();
        advanceSeconds(1);
        assertThat(chat().slowAgent()).isTrue();
    }

    @Test
    void aHoldThatArrivesDuringTheCloseHandlerPutsOffTheClose() {
        chats.post(id, AGENT, "Anything else?");
        advanceSeconds(10);
        justBeforeTheNextWrite(() -> chats.hold(id, true));

        advanceSeconds(60);
        assertThat(chat().state()).isEqualTo(WARNED);

        chats.hold(id, false);
        advanceSeconds(5);
        assertThat(chat().state()).isEqualTo(CLOSED);
    }

    @Test
    void aHoldThatIsOvertakenByItsResumeLeavesTheTimerRunning() {
        chats.post(id, AGENT, "One moment");
        justAfterTheNextWrite(() -> chats.hold(id, false));

        chats.hold(id, true);
        advanceSeconds(10);

        assertThat(chat().state()).isEqualTo(WARNED);
    }

    @Test
    void aClosedChatIsKeptForADayAndAMessageReopensItWithFreshTimers() {
        chats.post(id, AGENT, "Anything else?");
        advanceSeconds(20);
        assertThat(secondsToLive()).isBetween(86_000L, 86_400L);

        assertThat(chats.post(id, AGENT, "One more thing").state()).isEqualTo(OPEN);
        assertThat(secondsToLive()).isEqualTo(-1);

        advanceSeconds(19);
        assertThat(chat().state()).isEqualTo(WARNED);
        advanceSeconds(1);
        assertThat(chat().state()).isEqualTo(CLOSED);
    }

    @Test
    void messagesPostedAtOnceAreAllKeptAndTheLastOneDecidesTheTimer() {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            CompletableFuture.allOf(IntStream.range(0, 40)
                            .mapToObj(i -> CompletableFuture.runAsync(
                                    () -> chats.post(id, i % 2 == 0 ? AGENT : CUSTOMER, "Message " + i), threads))
                            .toArray(CompletableFuture[]::new))
                    .join();
        } finally {
            threads.shutdown();
        }

        assertThat(chat().messages())
                .extracting(Message::number)
                .isEqualTo(LongStream.rangeClosed(1, 40).boxed().toList());
        assertThat(chats.timersOf(id))
                .containsOnlyKeys(chat().lastMessage().from() == AGENT ? "customer-idle" : "agent-reply");
    }

    @Test
    void aLongChatDropsItsOldestMessagesAndGoesOnCounting() {
        Chat chat = Chat.EMPTY;
        for (int i = 0; i < 502; i++) {
            chat = chat.post(AGENT, "Hello", "chat-1");
        }

        assertThat(chat.messages())
                .hasSize(500)
                .extracting(Message::number)
                .startsWith(3L)
                .endsWith(502L);
    }

    @Test
    void aTenantWithoutAWarningClosesAfterItsOwnTime() {
        chats.post(id, "globex", AGENT, "Anything else?", null);

        advanceSeconds(14);
        assertThat(chat().state()).isEqualTo(OPEN);
        advanceSeconds(1);

        assertThat(chat().messages()).extracting(Message::from).containsExactly(AGENT, SYSTEM);
        assertThat(chats.post(id, CUSTOMER, "Wait").tenant()).isEqualTo("globex");
    }

    @Test
    void aRepeatedCloseLeavesAReopenedChatOpen() {
        Chat closed = Chat.EMPTY.post(AGENT, "Anything else?", "chat-1").close(1, "chat-1");

        assertThat(closed.post(AGENT, "One more thing", "chat-1")
                        .close(1, "chat-1")
                        .state())
                .isEqualTo(OPEN);
    }

    @Test
    void aReplyInOfficeHoursCountsNeitherTheWeekendNorAHold() {
        chats.post(id, "globex", CUSTOMER, "Where is my order?", null);
        advanceTo("2027-03-26T16:30");
        chats.hold(id, true);
        advanceTo("2027-03-29T10:00");
        chats.hold(id, false);

        advanceTo("2027-03-29T13:29:59");
        assertThat(chat().slowAgent()).isFalse();
        advanceSeconds(1);
        assertThat(chat().slowAgent()).isTrue();
        assertThat(time.failures()).isEmpty();
    }

    @Test
    void aNewPriorityCountsFromTheCustomersMessage() {
        chats.post(id, CUSTOMER, "Where is my order?");
        advanceSeconds(2);

        chats.prioritize(id, Priority.URGENT);
        assertThat(chats.timersOf(id).get("agent-reply").remaining()).hasSeconds(3);
        chats.prioritize(id, Priority.NORMAL);
        advanceSeconds(5);
        assertThat(chat().slowAgent()).isFalse();

        chats.prioritize(id, Priority.URGENT);
        advanceSeconds(0);
        assertThat(chat().slowAgent()).isTrue();
    }

    @Test
    void aNewPriorityStartsNoTimerButHoldsForTheNextQuestion() {
        chats.post(id, CUSTOMER, "Where is my order?");
        chats.post(id, AGENT, "On its way");

        chats.prioritize(id, Priority.URGENT);
        assertThat(chats.timersOf(id)).containsOnlyKeys("customer-idle");

        chats.post(id, CUSTOMER, "When?");
        assertThat(chats.timersOf(id).get("agent-reply").remaining()).hasSeconds(5);
    }

    @Test
    void aNewPriorityThatOvertakesTheStartStillMovesTheDeadline() {
        justAfterTheNextWrite(() -> chats.prioritize(id, Priority.URGENT));

        chats.post(id, CUSTOMER, "Where is my order?");

        assertThat(chats.timersOf(id).get("agent-reply").remaining()).hasSeconds(5);
    }

    @Test
    void aChatThatWasStoredWithoutTenantAndPriorityHasTheDefaults() {
        RedisExtension.shared().admin().set("chat:" + id, """
                {"state": "open", "onHold": false, "slowAgent": false, "messages": []}""");

        assertThat(chat().tenant()).isEqualTo("acme");
        assertThat(chat().priority()).isEqualTo(Priority.NORMAL);
    }

    /** By then a handler has asked {@code isCurrent()}, has read the chat, and has decided what to do. */
    private void justBeforeTheNextWrite(Runnable rival) {
        doAnswer(write -> {
                    rival.run();
                    return write.callRealMethod();
                })
                .doCallRealMethod()
                .when(repository)
                .compareAndSet(eq(id), any(), any());
    }

    private void justAfterTheNextWrite(Runnable rival) {
        doAnswer(write -> {
                    Object written = write.callRealMethod();
                    rival.run();
                    return written;
                })
                .doCallRealMethod()
                .when(repository)
                .compareAndSet(eq(id), any(), any());
    }

    private Chat chat() {
        return chats.find(id).orElseThrow();
    }

    private long secondsToLive() {
        return RedisExtension.shared().admin().ttl("chat:" + id);
    }
}
