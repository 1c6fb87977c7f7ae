package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.store.TimerStore;

/** Opens the store on Redis. Names no Redis class, so that the memory store works without any. */
interface RedisStoreSource {

    TimerStore open(Settings settings);
}
