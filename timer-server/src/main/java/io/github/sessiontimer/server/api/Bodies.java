package io.github.sessiontimer.server.api;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import reactor.core.publisher.Mono;

/** Takes in requests' bodies, within a limit for each and one for all that are arriving. */
final class Bodies {

    static final int MAX_BYTES = 512 << 10;

    /** A body up to this size is always taken, so that large ones cannot shut out ordinary calls. */
    private static final int SMALL = 8 << 10;

    private static final long MAX_ARRIVING = 16 << 20;

    private final AtomicLong arriving = new AtomicLong();

    Mono<ByteBuffer> read(ServerHttpRequest request) {
        if (request.getHeaders().getContentLength() > MAX_BYTES) {
            throw tooLarge();
        }
        Body body = new Body();
        return request.getBody()
                .collect(() -> body, Body::add)
                .doFinally(ending -> body.leave())
                .map(Body::bytes);
    }

    private static Problem tooLarge() {
        return Problem.of(HttpStatus.CONTENT_TOO_LARGE, "The body is over 512 KiB. A payload may have 256 KiB.");
    }

    /** It grows with what has come, and not with what a header has promised. */
    private final class Body {

        private byte[] bytes = {};
        private int size;
        private int counted;

        void add(DataBuffer chunk) {
            try {
                int more = chunk.readableByteCount();
                if (more > bytes.length - size) {
                    grow(size + more);
                }
                chunk.read(bytes, size, more);
                size += more;
            } finally {
                DataBufferUtils.release(chunk);
            }
        }

        private void grow(int needed) {
            if (needed > MAX_BYTES) {
                throw tooLarge();
            }
            int capacity = Math.min(MAX_BYTES, Math.max(needed, 2 * bytes.length));
            if (needed > SMALL) {
                long all = arriving.addAndGet(capacity - counted);
                counted = capacity;
                if (all > MAX_ARRIVING) {
                    throw Problem.unavailable("Too many large bodies are arriving at once. Try again.", false);
                }
            }
            bytes = Arrays.copyOf(bytes, capacity);
        }

        ByteBuffer bytes() {
            return ByteBuffer.wrap(bytes, 0, size);
        }

        void leave() {
            if (counted > 0) {
                arriving.addAndGet(-counted);
            }
        }
    }
}
