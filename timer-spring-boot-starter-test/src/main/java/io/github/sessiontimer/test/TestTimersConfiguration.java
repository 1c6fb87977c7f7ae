package io.github.sessiontimer.test;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;

/** The clock and the store, which the auto-configuration then leaves out. */
@TestConfiguration(proxyBeanMethods = false)
class TestTimersConfiguration {

    @Bean
    VirtualTime testTimers() {
        return new VirtualTime();
    }

    @Bean
    ErasableStore testTimerStore(Settings settings, VirtualTime time) {
        return new ErasableStore(() -> new MemoryTimerStore(settings.namespace(), time));
    }
}
