package io.github.sessiontimer.internal.store.redis.shard;

import java.util.concurrent.CompletableFuture;

/** Gets the chance to bring the namespace into this instance's layout, before a shard that has another is refused. */
public interface LayoutHook {

    /** Completes when the shard is to be looked at again. It must not block. */
    CompletableFuture<?> found(String layout);
}
