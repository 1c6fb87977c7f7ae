package io.github.sessiontimer.test;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;

/** A virtual clock and a store in memory, which take the place of the auto-configuration's own. */
@TestConfiguration(proxyBeanMethods = false)
class TestTimersConfiguration {

    @Bean
    SeenDeliveries testTimerDeliveries() {
        return new SeenDeliveries();
    }

    @Bean
    VirtualTime testTimers(SeenDeliveries seen) {
        return new VirtualTime(seen);
    }

    @Bean
    ErasableStore testTimerStore(Settings settings, VirtualTime time) {
        return new ErasableStore(() -> new MemoryTimerStore(settings.namespace(), time));
    }
}
