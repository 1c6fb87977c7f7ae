package io.github.sessiontimer.recipes;

import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;

import io.github.sessiontimer.test.AutoConfigureTestTimers;
import io.github.sessiontimer.test.TestTimers;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@SpringBootTest
@AutoConfigureTestTimers
class ChatTimersTest {
    @Autowired
    ChatTimers chatTimers;

    @Autowired
    TestTimers time;

    @MockitoBean
    Chats chats;

    @Test
    void aSilentCustomerIsWarnedAndThenClosed() {
        chatTimers.onAgentMessage("42");

        time.advance(Duration.ofMinutes(3));
        verify(chats).say("42", "Are you still there?");
        verify(chats, never()).close("42");

        time.advance(Duration.ofMinutes(2));
        verify(chats).close("42");
    }
}
