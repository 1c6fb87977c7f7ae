package io.github.sessiontimer.internal.store.loss;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What an instance has seen of its shards' data. Every call to a shard adds to that. No method blocks. */
public interface Losses {

    /** For a store whose data lives exactly as long as its instance. */
    Losses NONE = new Losses() {
        @Override
        public @Nullable Lineage lineage(int shard) {
            return null;
        }

        @Override
        public void listen(Consumer<Loss> listener) {}
    };

    /** Returns the shard as it was last seen, or null if it never was. */
    @Nullable
    Lineage lineage(int shard);

    /** Sets the one listener, which hears of each shard's loss on an I/O thread, and at once of any before this call. */
    void listen(Consumer<Loss> listener);
}
