package io.github.sessiontimer.internal.engine.host;

import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rest of a handler that waits for something, and needs no thread meanwhile.
 *
 * @param next runs on a worker's thread once {@code ready} is done in any way. To cut the handler short, it is run
 *     earlier, on an interrupted thread: it then cancels what it waits for, and throws.
 */
public record Continuation(CompletableFuture<?> ready, Step next) {

    /** A part of a handler that runs on one thread. */
    @FunctionalInterface
    public interface Step {

        /** Returns null if the handler's work is done. */
        @Nullable
        Continuation run() throws Exception;

        /** Returns a step that does all of this one's work, and then the other's. */
        default Step andThen(Step other) {
            return () -> {
                Continuation rest = run();
                return rest == null ? other.run() : new Continuation(rest.ready, rest.next.andThen(other));
            };
        }

        /** Returns a step with the wrapper around this one, and around each that continues it. */
        default Step wrapped(UnaryOperator<Step> wrapper) {
            return () -> {
                Continuation rest = wrapper.apply(this).run();
                return rest == null ? null : new Continuation(rest.ready, rest.next.wrapped(wrapper));
            };
        }
    }
}
