package io.github.sessiontimer.test;

import io.github.sessiontimer.internal.store.ForwardingStore;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.function.Supplier;

/** A store that can be swapped for an empty one behind the beans that hold it. */
final class ErasableStore extends ForwardingStore {

    private final Supplier<TimerStore> emptyStores;
    private volatile TimerStore store;

    ErasableStore(Supplier<TimerStore> emptyStores) {
        this.emptyStores = emptyStores;
        this.store = emptyStores.get();
    }

    void erase() {
        TimerStore old = store;
        store = emptyStores.get();
        old.close();
    }

    @Override
    protected TimerStore delegate() {
        return store;
    }
}
