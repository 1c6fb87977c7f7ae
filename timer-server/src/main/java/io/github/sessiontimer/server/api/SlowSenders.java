package io.github.sessiontimer.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import reactor.netty.NettyPipeline;
import reactor.netty.http.server.HttpServer;

/**
 * Closes a connection whose request, headers and body together, is not complete soon after its first byte. Netty's own
 * timeouts begin anew with every byte, so a trickle would pass them.
 */
@Component
final class SlowSenders implements NettyServerCustomizer {

    private static final int LIMIT_SECONDS = 5;

    @Override
    public HttpServer apply(HttpServer server) {
        return server.doOnChannelInit((observer, channel, address) -> {
            ChannelPipeline pipeline = channel.pipeline();
            if (pipeline.get(NettyPipeline.HttpCodec) != null) {
                Deadline deadline = new Deadline();
                pipeline.addBefore(NettyPipeline.HttpCodec, null, deadline);
                pipeline.addAfter(NettyPipeline.HttpCodec, null, new EndOfRequest(deadline));
            }
        });
    }

    /** Sees the bytes. A request that comes in one read never sets a timer. */
    private static final class Deadline extends ChannelDuplexHandler {

        private boolean arriving;
        private boolean answered;
        private @Nullable ScheduledFuture<?> timer;

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            if (!arriving) {
                arriving = true;
                answered = false;
            }
            context.fireChannelRead(bytes);
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            if (arriving && timer == null) {
                timer = context.executor().schedule(() -> refuse(context), LIMIT_SECONDS, TimeUnit.SECONDS);
            }
            context.fireChannelReadComplete();
        }

        @Override
        public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
            answered = true;
            var unused = context.write(bytes, promise);
        }

        @Override
        public void handlerRemoved(ChannelHandlerContext context) {
            met();
        }

        void met() {
            arriving = false;
            if (timer != null) {
                timer.cancel(false);
                timer = null;
            }
        }

        private void refuse(ChannelHandlerContext context) {
            if (!answered) {
                byte[] problem = Problem.of(
                                HttpStatus.REQUEST_TIMEOUT,
                                "The request was not complete " + LIMIT_SECONDS + " s after its first byte.")
                        .toJson();
                String head = "HTTP/1.1 408 Request Timeout\r\nContent-Type: application/problem+json\r\n"
                        + "Connection: close\r\nContent-Length: " + problem.length + "\r\n\r\n";
                var unused = context.writeAndFlush(Unpooled.wrappedBuffer(head.getBytes(UTF_8), problem));
            }
            var unused = context.close();
        }
    }

    /** Sees what the bytes were decoded to. */
    private static final class EndOfRequest extends ChannelInboundHandlerAdapter {

        private final Deadline deadline;

        EndOfRequest(Deadline deadline) {
            this.deadline = deadline;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (message instanceof LastHttpContent) {
                deadline.met();
            }
            context.fireChannelRead(message);
        }
    }
}
