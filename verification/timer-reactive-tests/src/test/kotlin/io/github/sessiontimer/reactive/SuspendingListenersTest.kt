package io.github.sessiontimer.reactive

import io.github.sessiontimer.OnSessionTimeout
import io.github.sessiontimer.RetryAfterException
import io.github.sessiontimer.SessionTimeoutEvent
import io.github.sessiontimer.SessionTimerAdmin
import io.github.sessiontimer.SessionTimerService
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration
import io.github.sessiontimer.test.AutoConfigureTestTimers
import io.github.sessiontimer.test.TestTimers
import java.time.Duration
import java.util.concurrent.CompletableFuture
import java.util.concurrent.CopyOnWriteArrayList
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.delay
import kotlinx.coroutines.future.await
import org.assertj.core.api.Assertions.assertThat
import org.awaitility.Awaitility
import org.junit.jupiter.api.Test
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.boot.autoconfigure.AutoConfigurations
import org.springframework.boot.test.context.SpringBootTest
import org.springframework.boot.test.context.runner.ApplicationContextRunner

@SpringBootTest(
    classes = [SuspendingListenersTest.Suspending::class, SessionTimerAutoConfiguration::class],
    webEnvironment = SpringBootTest.WebEnvironment.NONE,
    properties = ["session-timer.timers.bare.timeout=1m"],
)
@AutoConfigureTestTimers
class SuspendingListenersTest(
    @param:Autowired val timers: SessionTimerService,
    @param:Autowired val time: TestTimers,
    @param:Autowired val listener: Suspending,
) {
    class Suspending {
        val done = CopyOnWriteArrayList<String>()

        @OnSessionTimeout
        suspend fun close(event: SessionTimeoutEvent) {
            delay(20)
            if (event.attempt() == 1) throw RetryAfterException(Duration.ofHours(1))
            if (event.isCurrentAsync().await()) done.add(event.sessionId())
        }

        @OnSessionTimeout("bare")
        suspend fun withoutParameter() {
            delay(20)
            done.add("bare")
        }
    }

    class Hanging {
        val cancelled = CompletableFuture<Boolean>()

        @OnSessionTimeout
        suspend fun hang(event: SessionTimeoutEvent) {
            try {
                awaitCancellation()
            } finally {
                cancelled.complete(true)
            }
        }
    }

    @Test
    fun aFailureAfterASuspensionIsRetriedAndTimeWaitsForTheFunctionToEnd() {
        timers.start("a", Duration.ZERO)
        timers.timer("bare").start("a")

        time.advance(Duration.ofMinutes(59))
        assertThat(listener.done).containsExactly("bare")

        time.advance(Duration.ofMinutes(1))
        assertThat(listener.done).containsExactly("bare", "a")
        assertThat(timers.status("a")).isEmpty()
    }

    @Test
    fun theHandlerTimeoutCancelsTheCoroutine() {
        val maxWait = Duration.ofSeconds(30)
        ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(SessionTimerAutoConfiguration::class.java))
            .withPropertyValues(
                "session-timer.store=memory",
                "session-timer.handler-timeout=200ms",
                "session-timer.retry.backoff=1ms",
                "session-timer.retry.max-attempts=2",
            )
            .withUserConfiguration(Hanging::class.java)
            .run { context ->
                val admin = context.getBean(SessionTimerAdmin::class.java)
                context.getBean(SessionTimerService::class.java).start("a", Duration.ZERO)

                Awaitility.await().atMost(maxWait).until { admin.deadLetters("default", 0).isNotEmpty() }
                assertThat(admin.deadLetters("default", 0)[0].error()).contains("handler-timeout")
                Awaitility.await().atMost(maxWait).until { context.getBean(Hanging::class.java).cancelled.isDone }
            }
    }
}
