package io.github.sessiontimer.test;

import io.github.sessiontimer.internal.store.ForwardingStore;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.function.Supplier;

/** Forwards to a store that can be replaced by an empty one, while other beans keep their reference to this. */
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
