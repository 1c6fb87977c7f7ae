package io.github.sessiontimer.server.api;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import reactor.netty.NettyPipeline;

/**
 * Gives a cause to the refusals of Netty and Spring, which have no body. They come before {@link ApiHandler} sees the
 * request, as when a session id such as {@code auth0|42} is put into a query as it is.
 */
@Component
final class UnreadableRequests implements WebServerFactoryCustomizer<NettyReactiveWebServerFactory> {

    @Override
    public void customize(NettyReactiveWebServerFactory factory) {
        factory.addServerCustomizers(server -> server.doOnChannelInit((observer, channel, address) -> {
            if (channel.pipeline().get(NettyPipeline.HttpCodec) != null) {
                channel.pipeline().addAfter(NettyPipeline.HttpCodec, null, new AddCause());
            }
        }));
    }

    private static @Nullable String causeOf(int status) {
        return switch (status) {
            case 400 -> "The address or a header cannot be read. Percent-encode the query's values, such as sessionId.";
            case 414 -> "The address is too long. A sessionId has at most 512 bytes.";
            case 431 -> "The headers are too large. Send only Authorization and those of HTTP itself.";
            default -> null;
        };
    }

    private static final class AddCause extends ChannelOutboundHandlerAdapter {

        @Override
        public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
            var unused =
                    context.write(message instanceof FullHttpResponse answer ? withCause(answer) : message, promise);
        }

        private static FullHttpResponse withCause(FullHttpResponse answer) {
            int status = answer.status().code();
            String cause = causeOf(status);
            if (cause == null || answer.content().isReadable()) {
                return answer;
            }
            byte[] problem = Problem.of(HttpStatus.valueOf(status), cause).toJson();
            FullHttpResponse explained = answer.replace(Unpooled.wrappedBuffer(problem));
            answer.release();
            explained
                    .headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, MediaType.APPLICATION_PROBLEM_JSON_VALUE)
                    .setInt(HttpHeaderNames.CONTENT_LENGTH, problem.length);
            return explained;
        }
    }
}
