package io.github.sessiontimer.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.when;

import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import io.github.sessiontimer.test.AutoConfigureTestTimers;
import io.github.sessiontimer.test.TestTimers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import reactor.core.publisher.Mono;

/** Runs the example of docs/reactive.md on the test kit's virtual time. */
@SpringBootTest(
        classes = {ReactiveChats.class, SessionTimerAutoConfiguration.class},
        webEnvironment = SpringBootTest.WebEnvironment.NONE)
@AutoConfigureTestTimers
class ReactiveChatsTest {

    @Autowired
    ReactiveChats chats;

    @Autowired
    TestTimers time;

    @MockitoBean
    ReactiveChats.Store store;

    @Test
    void theClassRunHereIsTheOneOnThePage() throws IOException {
        String source = Files.readString(Path.of("src/test/java/io/github/sessiontimer/reactive/ReactiveChats.java"));
        assertThat(Path.of("../../docs/reactive.md")).content().contains(source.substring(source.indexOf("@Service")));
    }

    @Test
    void timeWaitsForAMonoAndNotesItsFailure() {
        AtomicBoolean closed = new AtomicBoolean();
        Mono<Long> aWhile = Mono.delay(Duration.ofMillis(20));
        when(store.close("a"))
                .thenReturn(aWhile.then(Mono.error(new IllegalStateException("no database"))))
                .thenReturn(aWhile.then(Mono.fromRunnable(() -> closed.set(true))));
        chats.onAgentMessage("a").block();

        time.advance(Duration.ofMinutes(5));
        assertThat(time.failures())
                .singleElement()
                .extracting(Throwable::getMessage)
                .isEqualTo("no database");
        assertThat(closed).isFalse();

        time.advance(Duration.ofSeconds(1));
        assertThat(closed).isTrue();
    }
}
